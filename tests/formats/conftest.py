import pytest


@pytest.fixture
def save(tmp_path):
    """Write text as UTF-8, or bytes as they are, and return the path."""

    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
