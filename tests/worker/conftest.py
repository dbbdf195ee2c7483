from contextlib import closing

import pytest

from betools.worker.parser import Parser


@pytest.fixture
def parser():
    with closing(Parser()) as parser:
        yield parser
