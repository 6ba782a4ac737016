"""Action-based input for games on the esper ECS and pygame-ce."""

# From Python 3.15, a game pays only for the features that it imports.
__lazy_modules__ = [
    "ecs_input.components.interactable",
    "ecs_input.systems.interaction",
    "ecs_input.prompts.templates",
    "ecs_input.gestures.aim",
    "ecs_input.controls.viewport",
    "ecs_input.gestures.base",
    "ecs_input.gestures.cooldown",
    "ecs_input.gestures.directional_repeat",
    "ecs_input.gestures.drag",
    "ecs_input.gestures.motion_command",
    "ecs_input.gestures.press_duration",
    "ecs_input.gestures.repeat",
    "ecs_input.gestures.sequence",
    "ecs_input.gestures.simultaneous",
    "ecs_input.gestures.smooth",
    "ecs_input.gestures.toggle",
    "ecs_input.mapping.conflicts",
    "ecs_input.mapping.notation",
    "ecs_input.menu.controls_menu",
    "ecs_input.profiles.profile_store",
    "ecs_input.profiles.toml_file",
    "ecs_input.profiles.user_profile",
    "ecs_input.prompts.explanation",
    "ecs_input.prompts.labels",
    "ecs_input.routing.text_capture",
    "ecs_input.serialization.frame_codec",
    "ecs_input.serialization.recording",
    "ecs_input.systems.fixed_step",
    "ecs_input.systems.lobby",
    "ecs_input.systems.recorder",
    "ecs_input.systems.replay",
]

from ecs_input.backend.base import Backend, HeadlessBackend
from ecs_input.components.action_state import ActionState
from ecs_input.components.interactable import Interactable, InteractionEvent
from ecs_input.components.listener import ActionListener
from ecs_input.components.on_screen import OnScreenButton, OnScreenStick
from ecs_input.components.owner import Owner
from ecs_input.components.owner_link import ActionSnapshot
from ecs_input.components.pad_outputs import LightColor, MotorLevels, TriggerEffect
from ecs_input.components.vibration_pattern import (
    PlaybackMode,
    VibrationFrame,
    VibrationPattern,
    VibrationState,
    sample_vibration,
)
from ecs_input.components.vibration_player import VibrationPlayer
from ecs_input.components.virtual_cursor import VirtualCursor
from ecs_input.controls.action_edge import ActionEdge, EdgeKind
from ecs_input.controls.actions import Action, ActionSet
from ecs_input.controls.analog import (
    AnalogResponse,
    DeadZone,
    DeadZoneShape,
    GateShape,
    StickResponse,
    TriggerResponse,
)
from ecs_input.controls.character import Character
from ecs_input.controls.control_info import Control
from ecs_input.controls.gamepad import (
    ActiveDevice,
    ControllerType,
    DeviceKind,
    Hat,
    PadAxis,
    PadButton,
    PadStick,
    Stick,
    Trigger,
)
from ecs_input.controls.joystick import JoyAxis, JoyButton, JoyHat
from ecs_input.controls.keys import Key
from ecs_input.controls.motion import PadGyro, PadTouchpad, TouchAxis
from ecs_input.controls.mouse import MouseAxis, MouseButton, Wheel
from ecs_input.controls.refinements import (
    as_component,
    carried,
    chord,
    curved,
    on_pad,
    ranged,
    scaled,
    with_dead_zone,
    with_modifier,
    with_rate,
    with_threshold,
)
from ecs_input.controls.slots import ANY, AnySlot
from ecs_input.controls.source import Dir, Source, SourceLike
from ecs_input.controls.translation import load_translation
from ecs_input.controls.value_modifiers import SnapDirections, ValueModifier
from ecs_input.controls.vec2 import Vec2
from ecs_input.controls.viewport import Viewport
from ecs_input.devices.devices import Devices
from ecs_input.devices.gamepad_registry import DeviceChange, GamepadInfo, JoinRequest
from ecs_input.devices.output_controller import Gamepad
from ecs_input.gestures.aim import Aim
from ecs_input.gestures.base import Gesture, GestureContext, GestureResult
from ecs_input.gestures.cooldown import Cooldown
from ecs_input.gestures.directional_repeat import DirectionalRepeat
from ecs_input.gestures.drag import Drag
from ecs_input.gestures.motion_command import MotionCommand
from ecs_input.gestures.press_duration import Hold, Tap
from ecs_input.gestures.repeat import Repeat
from ecs_input.gestures.sequence import Combo, MultiTap
from ecs_input.gestures.simultaneous import Simultaneous
from ecs_input.gestures.smooth import Smooth
from ecs_input.gestures.toggle import Toggle
from ecs_input.mapping import presets
from ecs_input.mapping.action_map import ActionMap, Row
from ecs_input.mapping.conflicts import Conflict, ConflictKind
from ecs_input.mapping.context import Context
from ecs_input.mapping.frozen_map import Opposites
from ecs_input.mapping.notation import format_source, parse_source
from ecs_input.mapping.options import ChoiceOption, Option, SliderOption, ToggleOption
from ecs_input.mapping.player_settings import ActionSettings, HoldMode
from ecs_input.menu.controls_menu import ControlsMenu
from ecs_input.profiles.profile_store import Profiles
from ecs_input.profiles.toml_file import ProfileError
from ecs_input.profiles.user_profile import UserProfile
from ecs_input.prompts.explanation import explain
from ecs_input.prompts.labels import Prompt, prompt
from ecs_input.prompts.templates import format_prompts
from ecs_input.routing.bindings import Bindings
from ecs_input.routing.capture import Capture
from ecs_input.routing.handler import Handler, InputEvent
from ecs_input.routing.text_capture import TextCapture
from ecs_input.serialization.frame_codec import FrameCodec
from ecs_input.serialization.recording import Recording
from ecs_input.state.action_event import ActionEvent, Phase
from ecs_input.state.frame import DecodeError, Frame
from ecs_input.state.input_sample import InputSample, PlayerSample
from ecs_input.state.input_state import InputState, Snapshot
from ecs_input.state.pending_actions import PendingActions
from ecs_input.state.reader import Reader
from ecs_input.systems.fixed_step import FixedStep
from ecs_input.systems.interaction import InteractionProcessor
from ecs_input.systems.lobby import Lobby
from ecs_input.systems.platform import PlatformProcessor
from ecs_input.systems.processors import PollPendingActions, TickAccumulator, VibrationProcessor
from ecs_input.systems.recorder import Recorder
from ecs_input.systems.replay import Replay
from ecs_input.systems.setup import add_processors, install, resource

__version__ = "0.3.0.dev0"

__all__ = [
    "ANY",
    "Action",
    "ActionEdge",
    "ActionEvent",
    "ActionListener",
    "ActionMap",
    "ActionSet",
    "ActionSettings",
    "ActionSnapshot",
    "ActionState",
    "ActiveDevice",
    "Aim",
    "AnalogResponse",
    "AnySlot",
    "Backend",
    "Bindings",
    "Capture",
    "Character",
    "ChoiceOption",
    "Combo",
    "Conflict",
    "ConflictKind",
    "Context",
    "Control",
    "ControllerType",
    "ControlsMenu",
    "Cooldown",
    "DeadZone",
    "DeadZoneShape",
    "DecodeError",
    "DeviceChange",
    "DeviceKind",
    "Devices",
    "Dir",
    "DirectionalRepeat",
    "Drag",
    "EdgeKind",
    "FixedStep",
    "Frame",
    "FrameCodec",
    "Gamepad",
    "GamepadInfo",
    "GateShape",
    "Gesture",
    "GestureContext",
    "GestureResult",
    "Handler",
    "Hat",
    "HeadlessBackend",
    "Hold",
    "HoldMode",
    "InputEvent",
    "InputSample",
    "InputState",
    "Interactable",
    "InteractionEvent",
    "InteractionProcessor",
    "JoinRequest",
    "JoyAxis",
    "JoyButton",
    "JoyHat",
    "Key",
    "LightColor",
    "Lobby",
    "MotionCommand",
    "MotorLevels",
    "MouseAxis",
    "MouseButton",
    "MultiTap",
    "OnScreenButton",
    "OnScreenStick",
    "Opposites",
    "Option",
    "Owner",
    "PadAxis",
    "PadButton",
    "PadGyro",
    "PadStick",
    "PadTouchpad",
    "PendingActions",
    "Phase",
    "PlatformProcessor",
    "PlaybackMode",
    "PlayerSample",
    "PollPendingActions",
    "ProfileError",
    "Profiles",
    "Prompt",
    "Reader",
    "Recorder",
    "Recording",
    "Repeat",
    "Replay",
    "Row",
    "Simultaneous",
    "SliderOption",
    "Smooth",
    "SnapDirections",
    "Snapshot",
    "Source",
    "SourceLike",
    "Stick",
    "StickResponse",
    "Tap",
    "TextCapture",
    "TickAccumulator",
    "Toggle",
    "ToggleOption",
    "TouchAxis",
    "Trigger",
    "TriggerEffect",
    "TriggerResponse",
    "UserProfile",
    "ValueModifier",
    "Vec2",
    "VibrationFrame",
    "VibrationPattern",
    "VibrationPlayer",
    "VibrationProcessor",
    "VibrationState",
    "Viewport",
    "VirtualCursor",
    "Wheel",
    "add_processors",
    "as_component",
    "carried",
    "chord",
    "curved",
    "explain",
    "format_prompts",
    "format_source",
    "install",
    "load_translation",
    "on_pad",
    "parse_source",
    "presets",
    "prompt",
    "ranged",
    "resource",
    "sample_vibration",
    "scaled",
    "with_dead_zone",
    "with_modifier",
    "with_rate",
    "with_threshold",
]
