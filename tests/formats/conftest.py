import pytest

from bneditor.formats import read


@pytest.fixture
def load(tmp_path):
    """Read text or bytes from a file whose name gives nothing away."""

    def from_content(content, **options):
        path = tmp_path / "model"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(path, **options)

    return from_content
