import pytest

from tests.support.pictures import Studio


@pytest.fixture(scope="session")
def studio():
    made = Studio()
    yield made
    made.renderer.release()
