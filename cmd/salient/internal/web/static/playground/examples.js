// The texts that the playground can start from. The first is the default.

export const examples = new Map(
  Object.entries({
    fox: {
      label: "The fox",
      d1: "The quick brown fox jumps over the lazy dog.",
      d2: "Never jump over the lazy dog.",
      d3: "A quick brown dog jumps over the lazy fox.",
      stop: "the, a, over",
    },
    bites: {
      label: "Dog bites man",
      d1: "Dog bites man.",
      d2: "Man bites dog.",
      d3: "The man was bitten by the dog.",
      stop: "the",
    },
    house: {
      label: "The house",
      d1: "The old house has a garden.",
      d2: "Roses fill the garden of the house.",
      d3: "The roof of the house leaks.",
      stop: "the, a, of, has",
    },
  }),
);
