import pytest
from provider import Provider, run_proxy


@pytest.fixture
def provider():
    with Provider() as server:
        yield server


@pytest.fixture
def proxy(provider):
    with run_proxy(f"{provider.url}/base", "--pass-images", "*-VL") as process:
        yield process
