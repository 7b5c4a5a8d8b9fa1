from tests.windows.console import ANSI_MODE, END, LEFT, RIGHT, in_console
from tests.windows.program import PATIENCE, earned, karmaledger

# The prompt turns on bracketed paste when it is ready for a line.
READY = "?2004h"


def test_the_console_is_put_in_ansi_mode_and_the_arrows_step_through_a_replay(harbor):
    karmaledger("run", "-", stdin="note four\nnote five\nnote six")
    with in_console("replay", "--step") as console:
        console.expect("Entry 1 of 6")
        assert console.mode & ANSI_MODE
        for key, entry in ((RIGHT, 2), (END, 6), (LEFT, 5)):
            console.press(key)
            console.expect(f"Entry {entry} of 6")
        console.type("q")
        assert console.process.wait(PATIENCE) == 0


def test_the_prompt_completes_a_path_and_runs_the_command(harbor, folder):
    (folder / "logs/march.csv").write_text("Character,Amount,Reason\nŁukasz,7,a rescue\n", "utf-8")
    with in_console("play") as console:
        # Wine keeps ANSI codes on the screen as text, and they overwrite the status line.
        console.expect(READY)
        console.type("import logs\\ma\t")
        console.expect("rch.csv")
        console.type("\r")
        console.expect("Stored as entry 4")
        console.expect(READY, after="Stored as entry 4")
        console.type("\x04")
        assert console.process.wait(PATIENCE) == 0
    assert earned() == 7


def test_ctrl_c_stops_the_server_quietly(harbor):
    with in_console("serve", "--port", "0") as console:
        console.expect("Ctrl-C stops")
        console.interrupt()
        assert console.process.wait(PATIENCE) == 0
        assert "Traceback" not in console.text
