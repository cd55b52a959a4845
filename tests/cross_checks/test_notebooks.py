"""Data frames, figures and chains, as a notebook uses them."""

import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import montecarlo
import solver
from solver import Comparison, HigherLower, NextcardError, TooLargeError, Yakelin, chain, solve, solve_all
from solver.games.bus import Bus

NOTEBOOK = Path(__file__).parents[2] / "examples" / "simulation_to_chain.ipynb"
HILO = HigherLower(ranks=3, suits=2, rounds=2, aces="low", swap_before=())
YAKELIN = Yakelin(ranks=3, suits=2, table=2)
BUS = Bus(ranks=3, prizes=(1, 2, 3, Fraction(21, 2)))
QUESTIONS = {
    "solve": solve,
    "comparison": lambda game: Comparison(solve_all([game], ["random", "optimal"]), stake=2),
    "stats": solver.stats,
    "best_play": solver.best_play,
    "mistakes": lambda game: solver.mistakes(game, "random"),
    "advise": lambda game: solver.advise(game, "A" if game is HILO else ""),
    "states": solver.states,
    "chain": chain,
    "simulate": lambda game: montecarlo.simulate(game, "random", games=50, seed=1),
}
TEXT = {"card", "move", "best", "played", "swap_before", "prizes"}  # columns whose words may be figures


@pytest.mark.parametrize("game", [HILO, YAKELIN, BUS], ids=lambda game: game.name)
@pytest.mark.parametrize("question", QUESTIONS)
def test_every_frame_is_flat_and_its_numbers_are_numbers(question, game):
    frame = QUESTIONS[question](game).to_frame()
    assert len(frame)
    for name, column in frame.select_dtypes(exclude=["number", "bool"]).items():
        cells = column.dropna()
        assert all(isinstance(cell, str | bool) for cell in cells), name
        if not TEXT & {name, *name.split("_")}:
            assert not cells.astype(str).str.fullmatch(r"-?[0-9./]+").any(), name


def test_a_frame_holds_the_values():
    games = [HigherLower(ranks=ranks, suits=2, rounds=2) for ranks in (3, 4)]
    solutions = solve_all(games)
    frame = Comparison(solutions).to_frame()
    assert dict(zip(frame.ranks, frame.value, strict=True)) == {
        s.game.ranks: float(s.value) for s in solutions
    }
    for prizes in solver.stats(BUS).to_frame(), solver.stats(BUS).payoff.to_frame():
        assert prizes.payoff @ prizes.chance == pytest.approx(float(solve(BUS).value))
    assert solver.states(Yakelin()).to_frame()["count"].dtype == float  # 52! is among them


def test_the_frames_of_verdicts_formulas_and_files(tmp_path):
    (verdict,) = montecarlo.check(HILO, "simple", wins=30, games=100).to_frame().itertuples()
    assert (verdict.estimate, verdict.value) == (0.3, float(solve(HILO, "simple").value))
    found = solver.formula(HILO, "simple", "suits")
    assert found.to_frame()[["text", "valid_from"]].values.tolist() == [[found.text, found.valid_from]]
    exported = solver.export(HILO, tmp_path / "game.drn").to_frame()
    assert f"@nr_states\n{exported.states[0]}\n" in (tmp_path / "game.drn").read_text()
    written = solver.write_policy(HILO, tmp_path / "best.jsonl").to_frame()
    assert written.positions[0] == len((tmp_path / "best.jsonl").read_text().splitlines())


def test_a_frame_without_pandas_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(NextcardError, match="needs pandas"):
        solve(HILO).to_frame()


@pytest.mark.parametrize(("game", "strategy"), [(HILO, "random"), (HILO, "optimal"), (YAKELIN, "greedy")])
def test_a_chain_says_when_it_is_merged_and_can_be_had_whole(game, strategy):
    merged, whole = chain(game, strategy), chain(game, strategy, merged=False)
    assert (merged.merged, whole.merged) == (True, False)
    assert ("are merged" in str(merged), "are merged" in str(whole)) == (True, False)
    assert len(merged.states) < len(whole.states)
    assert merged.expected_steps == whole.expected_steps
    assert (
        sum(whole.absorption[end] * pays for end, pays in whole.payoffs.items())
        == solve(game, strategy).value
    )
    assert list(whole.to_frame().groupby("source").chance.sum()) == pytest.approx([1] * len(whole.states))


def test_a_chain_draws_itself_only_when_small():
    small, large = chain(HILO, "simple"), chain(YAKELIN, merged=False)
    arrows = [text for text in small.figure().axes[0].texts if getattr(text, "arrow_patch", None)]
    assert len(arrows) == small.matrix.nnz - len(small.payoffs)
    assert ("<img" in small._repr_html_(), "<img" in large._repr_html_()) == (True, False)
    with pytest.raises(TooLargeError, match="at most 40 states"):
        large.figure()


def test_the_solver_alone_gives_figures_and_imports_them_late():
    program = """if True:
        import sys, solver
        result = solver.stats(solver.HigherLower(ranks=3, replace="all"))
        assert not {"matplotlib", "pandas"} & set(sys.modules)
        assert result.figure().axes[0].get_title() == "Chance to win"
        assert "nextcard" not in sys.modules"""
    subprocess.run([sys.executable, "-c", program], check=True)
    with pytest.raises(NextcardError, match="this Solution has no figure"):
        solve(HILO).figure()


def test_the_notebook_goes_from_a_simulation_to_the_exact_value():
    notebook = NotebookClient(nbformat.read(NOTEBOOK, 4), timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    shown = [output.get("data", {}) for output in outputs]
    exact = solve(HILO, "simple").value
    assert f"{exact}\n" in [output.get("text") for output in outputs]
    (by_algebra,) = [data["text/plain"] for data in shown if set(data) == {"text/plain"}]
    assert float(by_algebra) == pytest.approx(float(exact))
    assert any("<img" in data.get("text/html", "") for data in shown)
    assert "image/png" in shown[-1]
