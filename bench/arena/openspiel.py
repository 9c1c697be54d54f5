"""OpenSpiel as the arena's opponent and referee: a request a line in, an answer a line out.

Cells are numbered as in Noughts: row * columns + column.
"""

import sys
import time
from collections.abc import Callable

import pyspiel

NAMED = {
    "classic": "tic_tac_toe",
    "misere": "misere(game=tic_tac_toe())",
    "gomoku": "gomoku",
    "ultimate": "ultimate_tic_tac_toe",
}
EXPLORATION = 2.0
MEMORY_MB = 2000
DIGITS = bytes.maketrans(b"\0\1", b"01")


class Flat:
    """A game in which OpenSpiel's actions are the cells."""

    def __init__(self, name: str) -> None:
        self.game = pyspiel.load_game(name)
        self.state = self.game.new_initial_state()

    def legal(self) -> list[int]:
        """A 1 for each cell that may be played, and a 0 for each other."""
        return list(self.state.legal_actions_mask())

    def play(self, cell: int) -> None:
        self.state.apply_action(cell)

    def choose(self, bot: pyspiel.MCTSBot) -> int:
        return int(bot.step(self.state))


class Ultimate(Flat):
    """An action is a place in a small board; a free choice takes one more to pick the board."""

    @staticmethod
    def cell(board: int, place: int) -> int:
        return board // 3 * 27 + place // 3 * 9 + board % 3 * 3 + place % 3

    def picks_a_board(self) -> bool:
        after = self.state.child(self.state.legal_actions()[0])
        return bool(after.current_player() == self.state.current_player())

    def legal(self) -> list[int]:
        if self.picks_a_board():
            states = [self.state.child(board) for board in self.state.legal_actions()]
        else:
            states = [self.state]
        mask = [0] * 81
        for state in states:
            board = state.history()[-1]
            for place in state.legal_actions():
                mask[self.cell(board, place)] = 1
        return mask

    def play(self, cell: int) -> None:
        if self.picks_a_board():
            self.state.apply_action(cell // 27 * 3 + cell % 9 // 3)
        self.state.apply_action(cell // 9 % 3 * 3 + cell % 3)

    def choose(self, bot: pyspiel.MCTSBot) -> int:
        if self.picks_a_board():
            self.state.apply_action(bot.step(self.state))
        return self.cell(self.state.history()[-1], bot.step(self.state))


def empty_board(variant: str) -> Flat:
    if variant in NAMED:
        return (Ultimate if variant == "ultimate" else Flat)(NAMED[variant])
    rows, cols, k = variant.split("x")
    return Flat(f"mnk(m={cols},n={rows},k={k})")


def searcher(position: Flat, simulations: int, seed: int) -> pyspiel.MCTSBot:
    playouts = pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed)
    return pyspiel.MCTSBot(
        position.game,
        playouts,
        uct_c=EXPLORATION,
        max_simulations=simulations,
        max_memory_mb=MEMORY_MB,
        solve=True,
        seed=seed,
        verbose=False,
    )


def move(position: Flat, numbers: list[int]) -> str:
    """SIMULATIONS SEED CELL...: the cell that MCTSBot plays after these."""
    simulations, seed, *cells = numbers
    for cell in cells:
        position.play(cell)
    return str(position.choose(searcher(position, simulations, seed)))


def judge(position: Flat, cells: list[int]) -> str:
    """CELL...: the legal moves before each of these, then X, O, draw or unfinished."""
    words = []
    for cell in cells:
        if position.state.is_terminal():
            break
        legal = position.legal()
        words.append(bytes(legal).translate(DIGITS).decode())
        if not legal[cell]:
            break
        position.play(cell)
    result = {1: "X", 0: "draw", -1: "O"}[round(position.state.returns()[0])]
    return " ".join([*words, result if position.state.is_terminal() else "unfinished"])


def rate(position: Flat, numbers: list[int]) -> str:
    """SIMULATIONS SEED: the simulations a second of CPU time in a search of the first move."""
    bot = searcher(position, *numbers)
    began = time.process_time()
    root = bot.mcts_search(position.state)
    return str(root.explore_count / (time.process_time() - began))


REQUESTS: dict[str, Callable[[Flat, list[int]], str]] = {"move": move, "judge": judge, "rate": rate}


def main() -> None:
    for line in sys.stdin:
        request, variant, *numbers = line.split()
        position = empty_board(variant)
        print(REQUESTS[request](position, [int(number) for number in numbers]), flush=True)


if __name__ == "__main__":
    main()
