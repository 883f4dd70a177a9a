// Adds the token to the address that was asked for, so that a bookmark still leads to its view.

const form = document.querySelector("form");

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const address = new URL(location);
  address.searchParams.set("token", form.token.value.trim().replace(/^.*[?&]token=/, ""));
  location.replace(address);
});
