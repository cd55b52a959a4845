import pytest

from montecarlo.checking.diagnosis import Diagnosis


@pytest.fixture
def no_diagnosis(monkeypatch):
    """Trying every suspect is most of the work of a verdict that does not fit."""
    monkeypatch.setattr("montecarlo.checking.diagnosis.diagnose", lambda *_: Diagnosis())
