"""Writes the folder dump/, which has a small file of each format that salient reads.

The texts are model-written. The files are saved by the tools that people use, which
must be installed: LibreOffice, pandoc, poppler, Tesseract, tar, xz, zstd and bzip2.
Each holds one word that no other file has, listed in ../dump_test.go.
"""

import io
import mailbox
import shutil
import subprocess
import tempfile
import zipfile
from email.message import EmailMessage
from pathlib import Path

DUMP = Path(__file__).resolve().parent / "dump"
WORK = Path(tempfile.mkdtemp())


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, cwd=WORK, stdout=subprocess.DEVNULL)


def write(name: str, text: str) -> Path:
    path = WORK / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def pandoc(name: str, markdown: str) -> Path:
    run("pandoc", "--standalone", write("source.md", markdown), "-o", name)
    return WORK / name


def office(source: Path, extension: str) -> Path:
    profile = f"-env:UserInstallation={(WORK / 'profile').as_uri()}"
    run("soffice", profile, "--headless", "--convert-to", extension, source)
    return source.with_suffix("." + extension)


def keep(path: Path) -> None:
    shutil.copy(path, DUMP)


def report(word: str) -> str:
    return (
        f"# Harbour report\n\nThe old[^1] harbour held a {word} on the 19^th^ of May 1865^12^, "
        "said Zoë and Иван.\n\n[^1]: See the ledger.\n"
    )


def message(subject: str, text: str) -> EmailMessage:
    mail = EmailMessage()
    mail["From"] = "Zoë Brandt <zoe@example.org>"
    mail["To"] = "Ann Lee <ann@example.org>, bob@example.org"
    mail["Cc"] = "clerk@example.org"
    mail["Date"] = "Tue, 03 May 2022 09:30:00 +0200"
    mail["Subject"] = subject
    mail.set_content(text)
    return mail


def documents() -> None:
    keep(pandoc("pandoc.odt", report("albatross")))
    keep(pandoc("pandoc.docx", report("barnacle")))
    keep(pandoc("pandoc.rtf", report("cormorant")))
    keep(office(pandoc("writer.docx", report("dolphin")), "odt"))
    keep(office(pandoc("writer.odt", report("egret")), "rtf"))
    keep(office(pandoc("writer.odt", report("flounder")), "doc"))
    keep(office(pandoc("writer.odt", report("gannet")), "pdf"))
    front = "---\ntitle: Tides\nauthor: Ann Lee\n---\n\n"
    keep(pandoc("book.epub", front + report("halibut") + "\n# Second chapter\n\nThe end.\n"))
    slides = "# One\n\nFirst slide\n\n# Two\n\nAn {}\n\n::: notes\nMention the {}\n:::\n"
    keep(pandoc("slides.pptx", slides.format("ibis", "jellyfish")))
    keep(office(pandoc("talk.pptx", slides.format("auk", "kittiwake")), "odp"))
    keep(office(write("ledger.csv", "item,text\n1,One limpet\n"), "xls"))
    keep(office(write("ledger.csv", "item,text\n1,One mackerel\n"), "ods"))
    keep(write("notes.md", front + "A [narwhal](https://example.org/secret).\n"))
    cues = "1\n00:00:01,000 --> 00:00:02,000\nLook,\n\n2\n00:01:02,500 --> 00:01:04,000\n<i>an {}</i>\n"
    keep(write("film.srt", cues.format("otter")))
    keep(write("film.vtt", "WEBVTT\n\n" + cues.replace(",0", ".0").replace(",5", ".5").format("osprey")))


def picture(word: str) -> Path:
    pdf = office(pandoc("page.odt", f"The keeper saw a {word} near the old harbour."), "pdf")
    crop = ["-r", "200", "-x", "150", "-y", "150", "-W", "1000", "-H", "200"]
    run("pdftoppm", "-gray", "-png", "-singlefile", *crop, pdf, "scan")
    return WORK / "scan.png"


def scans() -> None:
    keep(picture("penguin"))
    keep(office(picture("salmon"), "pdf"))
    run("tesseract", picture("turtle").name, "alto", "alto")
    keep(WORK / "alto.xml")
    run("tesseract", picture("walrus").name, "page", "hocr")
    keep(WORK / "page.hocr")


def mail() -> None:
    letter = message("Café accounts", "The puffin is paid for.\n\nOn 2 May 2022, Ann wrote:\n> And the quahog?\n")
    letter.add_alternative("<p>The <b>puffin</b> is paid for.</p>", subtype="html")
    attached = pandoc("attached.odt", report("razorbill")).read_bytes()
    letter.add_attachment(attached, "application", "octet-stream", filename="Bericht für Zoë.odt")
    letter.add_attachment("item,cost\nsardine,3\n", subtype="csv", filename="costs.csv")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("inner/note.txt", "A seahorse.")
    letter.add_attachment(packed.getvalue(), "application", "zip", filename="papers.zip")
    letter.add_attachment(message("Forwarded", "A starfish."))
    (DUMP / "letter.eml").write_bytes(letter.as_bytes())

    box = mailbox.mbox(DUMP / "inbox.mbox")
    box.add(message("First", "Nothing yet.\n\nFrom here on, more.\n"))
    second = message("Второе", "")
    second.set_content("Морж и tern.", charset="koi8-r")
    box.add(second)
    box.close()

    maildir = mailbox.Maildir(WORK / "Maildir")
    maildir.add(message("New", "An urchin."))
    maildir.add_folder("Sent").add(message("Sent", "A vole."))
    for path in (WORK / "Maildir").glob("**/new/*"):
        path.rename(path.with_name("1651563000.M1P1.example"))  # and not this computer's name
    tar("maildir.tgz", "Maildir")


def tar(name: str, *members: str) -> None:
    run("tar", "--owner=0", "--group=0", "--numeric-owner", "-b1", "-caf", DUMP / name, *members)


def archives() -> None:
    words = {"": "whelk", ".gz": "wrasse", ".bz2": "winkle", ".xz": "xiphias", ".zst": "yellowfin"}
    for extension, word in words.items():
        write("box/a.txt", f"One {word}.")
        tar("box.tar" + extension, "box")
    write("deep.txt", "A zander.")
    tar("inner.tar.xz", "deep.txt")
    with zipfile.ZipFile(DUMP / "outer.zip", "w") as archive:
        archive.write(DUMP / "inner.tar.xz", "inner.tar.xz")
    (DUMP / "inner.tar.xz").unlink()


shutil.rmtree(DUMP, ignore_errors=True)
DUMP.mkdir()
documents()
scans()
mail()
archives()
shutil.rmtree(WORK)
