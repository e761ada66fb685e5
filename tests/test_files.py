import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bneditor.files import decode, read_bytes, replacing
from bneditor.model import FileError, TooLargeError


@given(st.text(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_text_is_never_misread(text, encoding):
    assert decode(f"A,{text}".encode(encoding)) == f"A,{text}"


@pytest.mark.parametrize("text", ["Año,Niño\nsí,no\n", "Größe\n°C\n", "Âge\n€\n", "é"])
def test_short_cp1252_files_are_read(text):
    assert decode(text.encode("cp1252")) == text


def test_the_size_limit_counts_unzipped_bytes(tmp_path):
    path = tmp_path / "model.bif"
    path.write_bytes(gzip.compress(b" " * 5000))
    assert read_bytes(path, 5000) == b" " * 5000
    with pytest.raises(TooLargeError):
        read_bytes(path, 4999)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "model.xml"
    path.write_text("old")
    with pytest.raises(FileError, match="No space"), replacing(path) as file:
        file.write(b"half")
        raise OSError(28, "No space left on device")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("model.xml", "old")]


def test_writing_follows_a_link_and_keeps_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    with replacing(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o640,
    )
