"""The pyglet example, in a real window. ``SCREENSHOT_DIRECTORY`` keeps its screenshots."""

import os
import select
import subprocess
import sys
import time
from ast import literal_eval
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.support.helpers import ROOT
from tests.support.x11_driver import run_xdotool

TIMEOUT = 60
#: X11 keycodes, by their US label. Given a symbol, xdotool would add modifiers of its own.
KEYCODES = {
    "1": 10, "2": 11, "7": 16, "0": 19, "tab": 23, "q": 24, "w": 25, "e": 26, "t": 28, "[": 34,
    "ctrl": 37, "a": 38, "shift": 50, "z": 52, "m": 58, ".": 60, "/": 61, "alt": 64, "numlock": 77,
    "kp4": 83, "kp+": 86, "altgr": 108,
}  # fmt: skip


class GameProcess:
    """Sends X events to ``tests.support.pyglet_game``, and reads its state."""

    def __init__(self, process):
        self.process = process
        self.window_id = self.evaluate_expression("window._window")

    def evaluate_expression(self, expression):
        """Return the value of ``expression`` once the game has read every X event sent so far."""
        print(expression, file=self.process.stdin, flush=True)
        assert select.select([self.process.stdout], [], [], TIMEOUT)[0], f"timeout: {expression}"
        line = self.process.stdout.readline()
        assert line, f"the game exited before it evaluated {expression}"
        return literal_eval(line)

    def wait_until(self, expression):
        deadline = time.monotonic() + TIMEOUT
        while not self.evaluate_expression(expression):
            assert time.monotonic() < deadline, f"timeout: {expression}"

    def bind_sources(self, names):
        self.evaluate_expression(f"probe.bind_sources(*{names.split()!a})")

    def take_log(self):
        return self.evaluate_expression("probe.take_log()")

    def send_keys(self, commands):
        """Send keys in turn: "+s" goes down, "-s" goes up, and "s" is a tap."""
        arguments = []
        for command in commands.split():
            verb = {"+": "keydown", "-": "keyup"}.get(command[0], "key")
            name = command if verb == "key" else command[1:]
            arguments += [verb, KEYCODES.get(name, name)]
        run_xdotool(*arguments)
        self.evaluate_expression("None")

    def move_pointer(self, x, y):
        run_xdotool("mousemove", "--window", self.window_id, x, y)

    def get_cursor(self):
        return self.evaluate_expression("(*state.cursor, state.cursor_on_screen)")

    def set_focus(self):
        run_xdotool("windowfocus", "--sync", self.window_id)

    def save_screenshot(self, name):
        if directory := os.environ.get("SCREENSHOT_DIRECTORY"):
            self.evaluate_expression(f"save_screenshot({str(Path(directory) / name)!a})")


@contextmanager
def run_game(name):
    command = [sys.executable, "-m", "tests.support.pyglet_game", name]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True) as process:
        try:
            yield GameProcess(process)
            process.stdin.close()  # which closes the window
            assert process.wait(TIMEOUT) == 0
        finally:
            process.kill()


def set_layout(name):
    subprocess.run(["setxkbmap", name], check=True, timeout=TIMEOUT)


@pytest.fixture
def start_game(x_server):
    """Return a function that starts a game with the focus, on a US layout."""
    # The first fake key swaps in the test keyboard's own layout.
    run_xdotool("mousemove", 1900, 1100, "key", KEYCODES["shift"])
    set_layout("us")
    with ExitStack() as stack:

        def start_process(name):
            game = stack.enter_context(run_game(name))
            game.set_focus()
            return game

        yield start_process
        run_xdotool("keyup", *KEYCODES.values())


@pytest.fixture
def probe(start_game):
    return start_game("probe")


@pytest.mark.parametrize("layout", ["us", "fr"])
def test_roguelike_plays_without_pygame(start_game, layout):
    set_layout(layout)
    game = start_game("roguelike")
    game.send_keys("Right")
    game.send_keys("Right")
    game.send_keys("ctrl+z")
    game.send_keys("F2")
    game.send_keys("Z o e Return")
    game.move_pointer(500, 20)
    run_xdotool("click", 1)
    game.wait_until("rules.get_hero().turn == 4")
    game.send_keys("Right")
    path = game.evaluate_expression("[tuple(cell) for cell in rules.get_hero().path]")
    assert path == [(9, 4), (10, 4), (11, 3), (12, 3)]
    game.save_screenshot("pyglet.png")
    game.send_keys("greater")
    game.send_keys("question")
    status = game.evaluate_expression("rules.describe_status()")
    assert status == "Zoe   Depth 2   Turn 6   ? for help"
    assert game.evaluate_expression("rules.list_help_rows()")
    game.save_screenshot("pyglet_help.png")
    game.send_keys("Escape")
    assert game.evaluate_expression("rules.list_help_rows(), window.has_exit") == ([], False)
    assert not game.evaluate_expression("'pygame' in sys.modules")


def test_each_key_of_a_us_keyboard_has_its_position(probe):
    rows = {
        9: "ESCAPE DIGIT_1 DIGIT_2 DIGIT_3 DIGIT_4 DIGIT_5 DIGIT_6 DIGIT_7 DIGIT_8 DIGIT_9 DIGIT_0",
        20: "MINUS EQUALS BACKSPACE TAB Q W E R T Y U I O P LEFT_BRACKET RIGHT_BRACKET RETURN",
        37: "LEFT_CTRL A S D F G H J K L SEMICOLON APOSTROPHE GRAVE LEFT_SHIFT BACKSLASH",
        52: "Z X C V B N M COMMA PERIOD SLASH RIGHT_SHIFT KP_MULTIPLY LEFT_ALT SPACE CAPS_LOCK",
        67: "F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 NUM_LOCK SCROLL_LOCK",
        79: "KP_7 KP_8 KP_9 KP_MINUS KP_4 KP_5 KP_6 KP_PLUS KP_1 KP_2 KP_3 KP_0 KP_PERIOD",
        95: "F11 F12",
        104: "KP_ENTER RIGHT_CTRL KP_DIVIDE PRINT_SCREEN RIGHT_ALT",
        110: "HOME UP PAGE_UP LEFT RIGHT END DOWN PAGE_DOWN INSERT DELETE",
        127: "PAUSE",
        133: "LEFT_META RIGHT_META APPLICATION",
    }
    names = {code: name for start in rows for code, name in enumerate(rows[start].split(), start)}
    probe.bind_sources(" ".join(names.values()))
    for _ in range(2):  # the second pass inverts Caps Lock and Num Lock, and restores them
        run_xdotool("key", "Escape", *list(names)[1:])  # xdotool reads 9 as a symbol
        log = [entry for entry in probe.take_log().split() if "key_tap" not in entry]
        assert log == [sign + name for name in names.values() for sign in "+-"]


@pytest.mark.parametrize(
    ("label", "name"), [("/", "SLASH"), ("1", "DIGIT_1"), ("a", "A"), ("tab", "TAB")]
)
def test_key_is_released_when_shift_changes_its_symbol(probe, label, name):
    probe.bind_sources(name)
    for commands in (f"+shift +{label} -shift", f"+{label} +shift") * 2:
        probe.send_keys(commands)
        assert probe.take_log() == f"+{name}"
        probe.send_keys(f"-{label} -shift")
        assert probe.take_log() == f"-{name}"


def test_characters_on_a_us_layout(probe):
    probe.bind_sources("? / + ctrl+z")
    probe.send_keys("+shift +/ -shift -/ +shift / -shift / kp+ z +ctrl z -ctrl")
    assert probe.take_log() == "+? -? +? -? +/ -/ ++ -+ +ctrl+z -ctrl+z"


def test_keys_follow_symbols_on_a_french_layout(probe):
    set_layout("fr")
    probe.bind_sources("W Z A DIGIT_1")
    probe.send_keys("w z q 1")
    assert probe.take_log() == "+Z -Z +W -W +A -A"
    probe.send_keys("+shift +1 -shift -1")
    assert probe.take_log() == "+DIGIT_1 -DIGIT_1"


def test_characters_on_a_french_layout(probe):
    set_layout("fr")
    probe.bind_sources("? , @ é è ctrl+z")
    for commands, expected_log in [
        ("+shift +m -shift -m +shift m -shift", "+? -? +? -?"),
        ("+m +shift -m -shift m", "+, -, +, -,"),
        ("+altgr +0 -altgr -0", "+@ -@"),
        ("+2 +shift -2 -shift", "+é -é"),
        ("+2 +7 -2", "+é -é +è"),
        ("-7", "-è"),
        ("+ctrl z w -ctrl", "+ctrl+z -ctrl+z"),
    ]:
        probe.send_keys(commands)
        assert probe.take_log() == expected_log, commands


@pytest.mark.parametrize(("layout", "label"), [("us", "/"), ("fr", "m")])
def test_repeat_types_text_but_is_not_a_press(probe, layout, label):
    set_layout(layout)
    probe.bind_sources("? / ,")
    probe.evaluate_expression("window.push_handlers(on_text=probe.texts.append)")
    probe.send_keys(f"+shift +{label}")
    probe.wait_until("probe.texts.count('?') > 2")
    probe.send_keys("-shift")
    probe.wait_until("probe.texts[-1] != '?'")
    probe.send_keys(f"-{label}")
    assert probe.take_log() == "+? -?"
    probe.evaluate_expression("probe.capture_text()")
    probe.send_keys("+e")
    probe.wait_until("probe.capture.text.startswith('eee')")


def test_modifier_does_not_take_the_text_of_a_repeat(probe):
    probe.bind_sources("a")
    probe.evaluate_expression(
        "window.dispatch_event('on_key_press', pyglet.window.key.LSHIFT, 0), "
        "window.dispatch_event('on_text', 'A')"
    )
    assert probe.take_log() == ""


def test_text_capture_gets_french_text_and_no_control_characters(probe):
    set_layout("fr")
    probe.evaluate_expression("probe.capture_text()")
    probe.send_keys("+shift q -shift 2 [ e tab +ctrl q -ctrl space +altgr e -altgr t BackSpace")
    # Return would end the capture before its text arrived.
    probe.evaluate_expression(r"window.dispatch_event('on_text', '\r')")
    probe.send_keys("Return")
    assert probe.evaluate_expression("probe.capture.text, probe.capture.done") == ("Aéê €", True)


def test_paste_from_another_process(start_game):
    clipboard_owner, probe = start_game("probe"), start_game("probe")
    probe.evaluate_expression("probe.capture_text()")
    for text, expected_text in [("one", "one"), (" two\r\nthree", "one two three")]:
        clipboard_owner.evaluate_expression(f"window.set_clipboard_text({text!r})")
        probe.send_keys("ctrl+v")
        assert probe.evaluate_expression("probe.capture.text") == expected_text


def test_escape_cancels_a_text_capture_and_leaves_the_window_open(probe):
    probe.evaluate_expression("probe.capture_text()")
    probe.send_keys("Escape")
    assert probe.evaluate_expression("probe.capture.cancelled, window.has_exit") == (True, False)


def test_mouse_buttons_and_wheel(probe):
    names = {1: "mouse:LEFT", 2: "mouse:MIDDLE", 3: "mouse:RIGHT", 8: "mouse:X1", 9: "mouse:X2"}
    names |= {4: "wheel:UP", 5: "wheel:DOWN", 6: "wheel:LEFT", 7: "wheel:RIGHT"}
    probe.bind_sources(" ".join(names.values()))
    probe.move_pointer(50, 50)
    for button, name in names.items():
        run_xdotool("click", button)
        log = [entry for entry in probe.take_log().split() if "mouse_tap" not in entry]
        assert log == [f"+{name}", f"-{name}"]
    run_xdotool("click", 10, "click", 4, "click", 4, "click", 6)  # 10 has no MouseButton
    assert probe.evaluate_expression("tuple(probe.wheel)") == (-1, 2)


def test_motion_and_drag_have_y_down(probe):
    probe.move_pointer(10, 0)
    assert probe.get_cursor() == (10, 0, True)
    probe.move_pointer(15, 30)
    assert probe.get_cursor() == (15, 30, True)
    assert probe.evaluate_expression("probe.take_motion()") == (5, 30)
    run_xdotool("mousedown", 1, "mousemove_relative", "--", 20, -10)
    assert probe.get_cursor() == (35, 20, True)
    assert probe.evaluate_expression("probe.take_motion()") == (20, -10)
    probe.move_pointer(400, 300)
    run_xdotool("mouseup", 1)
    assert probe.get_cursor() == (400, 300, False)
    assert not probe.evaluate_expression("state.mouse_held(MouseButton.LEFT)")


def test_pointer_enters_and_leaves(probe):
    probe.move_pointer(319, 199)
    assert probe.get_cursor() == (319, 199, True)
    probe.move_pointer(500, 500)
    assert probe.get_cursor() == (319, 199, False)
    x, y = probe.evaluate_expression("window.get_location()")
    run_xdotool("windowmove", "--sync", probe.window_id, x + 400, y + 450)  # enter with no motion
    assert probe.get_cursor() == (100, 50, True)


def test_resize_changes_the_bounds_and_keeps_the_origin_at_the_top(probe):
    run_xdotool("windowsize", "--sync", probe.window_id, 500, 400)
    probe.wait_until("window.size == (500, 400)")
    probe.move_pointer(450, 350)
    assert probe.get_cursor() == (450, 350, True)
    probe.evaluate_expression("setattr(probe.platform, 'viewport', ecs_input.Viewport(250, 200))")
    assert probe.get_cursor() == (225, 175, True)


def test_captured_pointer_reports_motion(probe):
    probe.move_pointer(50, 50)
    probe.evaluate_expression("setattr(probe.platform, 'pointer_captured', True)")
    run_xdotool("mousemove_relative", 1, 1)  # pyglet gives the first motion of a grab no delta
    probe.evaluate_expression("probe.take_motion()")
    for _ in range(3):  # further than the window is wide
        run_xdotool("mousemove_relative", 120, 7)
        assert probe.evaluate_expression("probe.take_motion()") == (120, 7)
    probe.evaluate_expression("setattr(probe.platform, 'pointer_captured', False)")
    probe.move_pointer(20, 30)
    assert probe.get_cursor() == (20, 30, True)


def test_lost_focus_cancels_and_completes_no_tap(start_game):
    other_game, probe = start_game("probe"), start_game("probe")
    probe.bind_sources("T mouse:X2")
    probe.move_pointer(50, 50)
    run_xdotool("keydown", "t", "mousedown", 9)
    assert probe.take_log() == "+T +mouse:X2"
    other_game.set_focus()
    run_xdotool("keyup", "t", "mouseup", 9)
    assert sorted(probe.take_log().split()) == ["!T", "!mouse:X2"]
    probe.set_focus()
    run_xdotool("key", "t", "click", 9)
    assert {"+T", "+key_tap", "+mouse_tap"} <= set(probe.take_log().split())


def test_handler_that_the_game_sets_later_does_not_replace_the_backend(probe):
    probe.bind_sources("A")
    probe.evaluate_expression("probe.set_key_handler()")
    probe.send_keys("a")
    assert probe.take_log() == "game +A -A"


def test_backend_opens_again_with_one_set_of_handlers(probe):
    probe.evaluate_expression("probe.platform.close()")
    probe.evaluate_expression("probe.capture_text()")
    probe.send_keys("a")
    assert probe.evaluate_expression("probe.capture.text") == "a"
