import pandas as pd
import pytest

import salient


@pytest.fixture(scope="session")
def frame():
    return pd.DataFrame(
        {
            "year": [1890, 1910, 1930, 1950],
            "party": ["r", "d", "r", "d"],
            "speech": [
                "The tariff guards our mills. Tea and rum pay the tariff.",
                "Free trade will lower prices, and the price of tea.",
                "A high tariff, and no free trade in rum.",
                "The navy needs ships, and ships need harbours.",
            ],
        }
    )


@pytest.fixture(scope="session")
def corpus(frame):
    with salient.index(frame, text="speech") as corpus:
        yield corpus


@pytest.fixture(scope="session")
def lives():
    with salient.index(sample=True) as corpus:
        yield corpus
