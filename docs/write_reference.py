"""Writes reference.md from the signatures and docstrings: ``python -m docs.write_reference``."""

import inspect
import re
from annotationlib import Format
from enum import Enum
from pathlib import Path
from textwrap import fill

import ecs_input
import ecs_input.testing
import ecs_input.ui

PATH = Path(__file__).with_name("reference.md")
PACKAGES = (ecs_input, ecs_input.ui, ecs_input.testing)
INTRODUCTION = """\
# Reference

Names are imported from `ecs_input`, except those of `ecs_input.ui` and `ecs_input.testing`.
`help(name)` has each parameter's unit and range. A class that has no signature here is made by
the library.
"""
#: Each heading, and its names. A class is followed by the members that a game uses. A minus sign
#: marks one that a game does not construct.
SECTIONS = {
    "[The loop](loop.md)": """
        install add_processors resource
        PlatformProcessor(pump feed run_tick gamepad switch_world resimulate close viewport
            pointer_captured cursor_visible players tick_rate translate)
        TickAccumulator PollPendingActions VibrationProcessor FixedStep(advance alpha) ANY
        -AnySlot""",
    "[Controls and maps](actions.md)": """
        Action Control Key Character MouseButton Wheel MouseAxis PadButton PadStick PadAxis
        JoyButton JoyAxis JoyHat Hat Source as_component Dir scaled ranged curved with_threshold
        with_dead_zone with_rate with_modifier SnapDirections(modify_value) on_pad chord carried
        SourceLike
        ActionMap(bind unbind rebind replace clear_action add set_opposites rows sources conflicts
            copy)
        Row Opposites presets(directional_vector directional create_menu_map)
        AnalogResponse StickResponse(apply) TriggerResponse(apply) DeadZone DeadZoneShape
        GateShape""",
    "[Reads](actions.md#reading-a-tick)": """
        -Reader(is_held just_pressed just_released just_cancelled presses releases held_for
            get_hold_duration get_aim
            hold_progress take_press vector axis direction held_actions active_device cursor
            cursor_on_screen cursor_delta raw_delta wheel dpad mouse_held mouse_just_pressed
            mouse_just_released stick stick_raw trigger trigger_raw frame)
        -InputState(player tick dt snapshot restore) ActionSet Stick Trigger ActiveDevice DeviceKind
        ControllerType Vec2(length normalized limited dot) Viewport(locate rect) VirtualCursor""",
    "[Entities](entities.md)": """
        Owner ActionListener(action) ActionEvent Phase -PendingActions(push)
        ActionState(press release set_vector release_all set_mirrored disable_action enable_action
            apply play playing snapshot
            restore)
        -InputSample(player apply_dt)
        -PlayerSample(press release set_vector release_all set_mirrored disable_action
            enable_action apply)""",
    "[Menus](menus.md)": """
        Interactable InteractionEvent
        InteractionProcessor(get_focused_entity get_hovered_entity get_pressed_entity
            set_focused_entity minimum_layer)""",
    "[Contexts](contexts.md) and [rebinding](rebinding.md)": """
        -Bindings(set_actions set_response apply push remove capture capture_text actions response
            get_default_response stack conflicts)
        Context -Handler(handle) InputEvent -Capture(close remaining done cancelled source family)
        -TextCapture(insert_text delete_backward submit close set_ime_rect
            done cancelled text caret composition)
        Conflict ConflictKind parse_source format_source""",
    "[Players](players.md) and [devices](backends.md)": """
        -Devices(gamepads assign_gamepad distribute_gamepads assign_keyboard vacate has_device
            calibrate_gyro
            cancel_calibration is_calibrating key text compose_text change_layout mouse_button
            mouse_motion mouse_enter mouse_leave wheel resize focus connect disconnect reset_gamepad
            update_gamepad begin_report
            joy_button joy_hat joy_axis joy_stick resume_axis press_finger move_fingers
            release_finger update_motion move_touchpad update_battery get_bound_controls shut_down
            keyboard_slots new_pad_slot changes join_requests has_focus uses_characters uses_symbols
            needs_letter_keys uses_touch)
        GamepadInfo DeviceChange JoinRequest Lobby(leave joined sides)""",
    "[Profiles](profiles.md) and [settings](settings.md)": """
        UserProfile(load save reset reset_map reset_response copy defaults actions_for
            inherit_response name path actions contexts known_contexts response action_settings
            rumble_strength glyph_family options unknown warnings)
        Profiles(for_game names load create load_or_create rename delete broken folder)
        ActionSettings HoldMode SliderOption ToggleOption ChoiceOption Option load_translation
        -ProfileError""",
    "[Touch](touch.md) and [sensors](sensors.md)": """
        OnScreenStick OnScreenButton TouchOverlay(draw) TouchAxis PadGyro PadTouchpad""",
    "[Rumble and other outputs](rumble.md)": """
        MotorLevels -Gamepad(vibration set_light_color add_trigger_effect) VibrationFrame
        VibrationPattern(index_of)
        PlaybackMode(single loop_n_times loop_indefinitely play_for_duration)
        VibrationPlayer(play pause stop restart seek advance pattern mode levels playing finished)
        sample_vibration VibrationState LightColor TriggerEffect(resistance vibration)""",
    "[Gestures](gestures.md)": """
        Hold Tap MultiTap Combo Repeat Toggle DirectionalRepeat Simultaneous MotionCommand Drag
        Smooth Cooldown Aim""",
    "[Replays](replays.md)": """
        -Frame(only steady) FrameCodec(encode decode fingerprint) Recorder(close error)
        Replay(close finished position desync_tick truncated recording)
        Recording(frames ticks players truncated) -Snapshot -ActionSnapshot -DecodeError""",
    "[Extending](extending.md)": """
        Gesture(handle_edge handle_turn handle_tick adapt_group has_reached has_exceeded
            source_actions state_types reads_vectors is_latching is_persistent)
        -GestureContext(get_vector is_held time unstalled_time dt is_down cursor is_mirrored
            pointer_motion)
        GestureResult -ActionEdge(action action_id order kind vector device cursor) EdgeKind
        -ValueModifier(modify_value)
        Backend(open close pump feed flush synchronize set_pointer_mode set_text_input
            set_text_input_rect get_clipboard_text get_key_label has_window devices)
        HeadlessBackend""",
    "[Screens](screens.md)": """
        prompt format_prompts Prompt PromptPart explain
        ControlsMenu(open close is_open profile rows focus dialog capture message page family
            is_tuning calibration)
        Glyphs(get render render_text) MenuView(draw) Theme Overlay(toggle draw visible)""",
    "[Testing](testing.md)": """
        Rig(install tick press release tap move touch connect plug plug_joystick platform devices
            bindings state rumbles light_colors trigger_effects)
        VirtualPad(press release tap axis turn send_motion touch detach rumbles trigger_rumbles
            lights light_colors effects instance_id device_index is_open)
        VirtualJoystick(press release tap axis hat detach rumbles trigger_rumbles lights
            light_colors effects instance_id device_index is_open)""",
}
#: For the values that have no docstring.
SUMMARIES = {
    "ANY": "Every slot, for an `Owner` or wherever a `slot` is taken.",
    "Action": "The type of an action: a member of any enum, or an int.",
    "SourceLike": "The type of a control or a `Source`.",
    "Option": "The type of a `SliderOption`, `ToggleOption` or `ChoiceOption`.",
    "Control": "The type of any key, button or axis.",
}
MAX_LISTED_MEMBERS = 8


class SourceText(str):
    """Shows in a signature as it is."""

    __repr__ = str.__str__


def format_annotation(annotation):
    if annotation is inspect.Parameter.empty:
        return annotation
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    return SourceText(re.sub(r"\b(?:[a-z_]+\.)+(?=\w)", "", text))


def format_default(value):
    if value is inspect.Parameter.empty:
        return value
    if callable(value) or value is ecs_input.ANY:
        return SourceText(getattr(value, "__name__", "ANY"))
    if isinstance(value, Enum):
        return SourceText(f"{type(value).__name__}.{value.name}")
    return SourceText(text if len(text := repr(value)) <= 30 else "...")


def format_signature(function):
    signature = inspect.signature(function, annotation_format=Format.STRING)
    parameters = [
        each.replace(
            annotation=format_annotation(each.annotation), default=format_default(each.default)
        )
        for each in signature.parameters.values()
        if each.name != "self"
    ]
    result = format_annotation(signature.return_annotation)
    result = signature.empty if result == "None" or inspect.isclass(function) else result
    return str(inspect.Signature(parameters, return_annotation=result))


def format_item(text, indent=""):
    options = {"break_long_words": False, "break_on_hyphens": False}
    return fill(text, 100, initial_indent=f"{indent}- ", subsequent_indent=f"{indent}  ", **options)


def find_package(name):
    return next(each for each in PACKAGES if name in each.__all__)


def iterate_entry_lines(name, has_signature, member_names):
    package = find_package(name)
    value, prefix = getattr(package, name), f"{package.__name__}.".removeprefix("ecs_input.")
    summary = SUMMARIES.get(name) or inspect.getdoc(value).splitlines()[0].replace("``", "`")
    if is_enum := isinstance(value, type(Enum)):
        members = [f"`{each}`" for each in value.__members__]
        ending = ", …" if len(members) > MAX_LISTED_MEMBERS else "."
        summary += f" Members: {', '.join(members[:MAX_LISTED_MEMBERS])}{ending}"
    has_signature = has_signature and callable(value) and not is_enum
    signature = format_signature(value) if has_signature else ""
    yield format_item(f"`{prefix}{name}{signature}`: {summary}")
    methods = [each for each in member_names if inspect.isroutine(getattr(value, each, None))]
    for each in methods:
        yield format_item(f"`{each}{format_signature(getattr(value, each))}`", "  ")
    if attributes := [f"`{each}`" for each in member_names if each not in methods]:
        yield format_item(f"Attributes: {', '.join(attributes)}", "  ")


def parse_section(text):
    """Return each name of a section, whether a game constructs it, and its members."""
    entries = re.findall(r"(-?)(\w+)(?:\(([^)]*)\))?", text)
    return [(name, not minus, members.split()) for minus, name, members in entries]


def format_reference():
    lines = [INTRODUCTION]
    for heading, text in SECTIONS.items():
        lines += [f"## {heading}", ""]
        for entry in parse_section(text):
            lines += iterate_entry_lines(*entry)
        lines.append("")
    return "\n".join(lines)


def iterate_directive_lines(name, has_signature, member_names):
    package = find_package(name)
    value, path = getattr(package, name), f"{package.__name__}.{name}"
    if name in SUMMARIES:
        yield from (f".. py:data:: {path}", "", f"   {SUMMARIES[name].replace('`', '``')}")
    elif inspect.ismodule(value):
        yield from (f".. autofunction:: {path}.{member}" for member in member_names)
    elif not inspect.isclass(value):
        yield f".. autofunction:: {path}{format_signature(value)}"
    elif issubclass(value, Enum):
        yield from (f".. autoclass:: {path}()", "")
        yield f"   Members: {', '.join(f'``{member}``' for member in value.__members__)}."
    else:
        yield f".. autoclass:: {path}{format_signature(value) if has_signature else '()'}"
        if member_names:
            yield from (f"   :members: {', '.join(member_names)}", "   :inherited-members:")
            yield "   :undoc-members:"
        if attributes := [f"``{each}``" for each in member_names if not hasattr(value, each)]:
            yield from ("", f"   Attributes: {', '.join(attributes)}.")


def format_autodoc_reference():
    """Return the same page for Sphinx, with each name's whole docstring."""
    lines = [INTRODUCTION]
    for heading, text in SECTIONS.items():
        title = re.sub(r"\[(.*?)]\(.*?\)", r"\1", heading)
        lines += [f"## {title}", "", f"Manual: {heading}.", ""]
        for entry in parse_section(text):
            lines += ["```{eval-rst}", *iterate_directive_lines(*entry), "```", ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PATH.write_text(format_reference(), encoding="utf-8")
