"""EPUB books, read back with EbookLib."""

import io
import zipfile
from html import escape
from pathlib import Path

import lxml.html
import pytest
from ebooklib import epub
from hypothesis import given, settings
from hypothesis import strategies as st
from texts import FRENCH, GERMAN, RUSSIAN, misread

from mojiscope.engine.containers.container import ContainerError
from mojiscope.engine.containers.epub.book import Book
from mojiscope.engine.containers.export import ContainerExport
from mojiscope.engine.containers.known import container_of
from mojiscope.engine.output import read_back
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.source import BytesSource

TITLE, HEADING, PAGE = "Les Misérables", "Première journée", "EPUB/a.xhtml"
ANCHOR = misread("été")


def written(damage=misread, **members):
    book = epub.EpubBook()
    book.set_identifier(ANCHOR)
    book.set_title(damage(TITLE))
    book.add_author(damage("Émile Müller"), file_as=damage("Müller, Émile"))
    last = epub.EpubHtml(
        "z", f"{ANCHOR}.xhtml", title="End", content=f'<p id="{ANCHOR}">{damage(GERMAN)}</p>'
    )
    first = epub.EpubHtml("a", "a.xhtml", title=damage(HEADING))
    first.content = (
        f"<h1>{damage(HEADING)}</h1><p>{damage(FRENCH)} "
        f'<a href="{ANCHOR}.xhtml#{ANCHOR}">{damage("Déjà")}</a>'
        f'<img src="b.png" alt="{damage("Un café")}"/></p>'
    )
    for item in (last, first, epub.EpubNcx(), epub.EpubNav()):
        book.add_item(item)
    book.toc, book.spine = [first, last], [first, last]
    epub.write_epub(out := io.BytesIO(), book)
    with zipfile.ZipFile(out) as old, zipfile.ZipFile(new := io.BytesIO(), "w") as archive:
        for name, data in ({name: old.read(name) for name in old.namelist()} | members).items():
            archive.writestr(name, data)
    return new.getvalue()


def page(body, label="utf-8"):
    return f'<?xml version="1.0" encoding="{label}"?>\n<html xmlns="http://www.w3.org/1999/xhtml"><body>{body}</body></html>'


def member(data, name=PAGE):
    return zipfile.ZipFile(io.BytesIO(data)).read(name)


def test_title_contents_and_chapters_are_repaired_and_links_stay_true(fix):
    copy = fix("a.epub", written())
    assert copy[30:58] == b"mimetypeapplication/epub+zip"
    book = epub.read_epub("copy-a.epub")
    assert (book.title, book.toc[0].title, book.uid) == (TITLE, HEADING, ANCHOR)
    assert "Müller, Émile" in member(copy, "EPUB/content.opf").decode()
    assert HEADING in member(copy, "EPUB/toc.ncx").decode()
    first = lxml.html.fromstring(book.get_item_with_id("a").content)
    assert (first.find(".//p").text_content().strip(), first.find(".//img").get("alt")) == (
        f"{FRENCH} Déjà",
        "Un café",
    )
    name, anchor = first.find(".//a").get("href").split("#")
    assert (
        lxml.html.fromstring(book.get_item_with_href(name).content).get_element_by_id(anchor).text == GERMAN
    )
    assert fix("b.epub", sound := written(str)) == sound


def test_it_is_shown_in_reading_order():
    (part,) = container_of(BytesSource(written(str))).parts
    text = part.open().read(0, 10_000).decode()
    assert text.startswith(TITLE)
    assert text.index(HEADING) < text.index(FRENCH) < text.index(GERMAN)
    assert "<" not in text and ANCHOR not in text


def test_what_is_not_repaired_keeps_its_bytes(fix):
    form = "<style>.{0} {{}}</style><!-- {0} --><p>a&nbsp;b &amp;\r\n   c&#233;d "
    form += "Caf<i>{1}</i> cr{2}me<![CDATA[ <x> ]]></p>"
    copy = fix("a.epub", written(**{PAGE: page(form.format(ANCHOR, misread("é"), "&Atilde;&uml;"))}))
    assert member(copy).decode() == page(form.format(ANCHOR, "é", "è"))


def test_a_chapter_in_an_old_encoding(fix):
    false, true = (page(f"<p>{RUSSIAN}</p>", label).encode("cp1251") for label in ("utf-8", "windows-1251"))
    assert member(fix("a.epub", written(str, **{PAGE: false}))).decode() == page(f"<p>{RUSSIAN}</p>")
    assert member(fix("a.epub", written(**{PAGE: true}))) == true


def test_a_chapter_that_is_no_sound_xml(fix):
    form = f'<html><body><p>{{}}<br><a href="{ANCHOR}.xhtml" id="{ANCHOR}">a</a></body>'
    assert member(fix("a.epub", written(**{PAGE: form.format(misread(FRENCH))}))).decode() == form.format(
        FRENCH
    )


def test_drm_and_damage_get_a_clear_word_and_scrambled_fonts_are_no_obstacle(fix):
    def listing(algorithm):
        return {"META-INF/encryption.xml": f'<a><e:EncryptionMethod Algorithm="{algorithm}"/></a>'}

    assert fix("a.epub", written(**listing("http://www.w3.org/2001/04/xmlenc#aes128-cbc")), status=1) is None
    assert "DRM" in fix.said
    assert fix("a.epub", written(**listing("http://www.idpf.org/2008/embedding")))
    assert (fix("a.epub", written()[:-200], status=1), "damaged or cut short" in fix.said) == (None, True)
    assert fix("a.epub", written(**{"META-INF/signatures.xml": "<a/>"}), status=3) is None


def test_a_wrong_copy_is_held(fix, monkeypatch):
    monkeypatch.setattr("mojiscope.engine.containers.epub.book.replaced", lambda xml, spans: xml)
    assert fix("a.epub", written(), status=3) is None


def test_a_line_cannot_be_added():
    book = Book(BytesSource(written()))
    longer = BytesSource(b"more\n" + book.parts[0].open().read(0, 10_000))
    with pytest.raises(ContainerError, match="cannot be added"):
        book.written({book.parts[0]: longer}, [], lambda *_: None)


def test_a_folders_books_are_repaired(run):
    Path("in").mkdir()
    Path("in/a.epub").write_bytes(written())
    run("fix", "in", "-o", "out")
    assert epub.read_epub("out/a.epub").title == TITLE


@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.text("ab <&>\"'\n\t]", max_size=20), st.integers(0, 60))
def test_awkward_text_beside_a_repair_is_unchanged(other, cut):
    garbled = misread(GERMAN)
    body = f"<pre>{escape(other)} {garbled[:cut]}<b>{garbled[cut:]}</b> {escape(other)}</pre>"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(read_back, "IS_ON", False)
        copy = b"".join(ContainerExport(Book(BytesSource(written(**{PAGE: page(body)}))), Hints()).blocks())
    assert "".join(lxml.etree.fromstring(member(copy)).itertext()) == f"{other} {GERMAN} {other}"
