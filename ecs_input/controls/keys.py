"""The keyboard's keys."""

from typing import Final

from ecs_input.controls.library_enum import ControlEnum


class Key(ControlEnum):
    """A key by its position, named for a US keyboard. The value is SDL's scancode.

    ``CTRL``, ``SHIFT``, ``ALT`` and ``META`` mean the key on either side.
    """

    CTRL = -1
    SHIFT = -2
    ALT = -3
    META = -4

    A = 4
    B = 5
    C = 6
    D = 7
    E = 8
    F = 9
    G = 10
    H = 11
    I = 12  # noqa: E741
    J = 13
    K = 14
    L = 15
    M = 16
    N = 17
    O = 18  # noqa: E741
    P = 19
    Q = 20
    R = 21
    S = 22
    T = 23
    U = 24
    V = 25
    W = 26
    X = 27
    Y = 28
    Z = 29
    DIGIT_1 = 30
    DIGIT_2 = 31
    DIGIT_3 = 32
    DIGIT_4 = 33
    DIGIT_5 = 34
    DIGIT_6 = 35
    DIGIT_7 = 36
    DIGIT_8 = 37
    DIGIT_9 = 38
    DIGIT_0 = 39
    RETURN = 40
    ESCAPE = 41
    BACKSPACE = 42
    TAB = 43
    SPACE = 44
    MINUS = 45
    EQUALS = 46
    LEFT_BRACKET = 47
    RIGHT_BRACKET = 48
    BACKSLASH = 49
    NON_US_HASH = 50
    SEMICOLON = 51
    APOSTROPHE = 52
    GRAVE = 53
    COMMA = 54
    PERIOD = 55
    SLASH = 56
    CAPS_LOCK = 57
    F1 = 58
    F2 = 59
    F3 = 60
    F4 = 61
    F5 = 62
    F6 = 63
    F7 = 64
    F8 = 65
    F9 = 66
    F10 = 67
    F11 = 68
    F12 = 69
    PRINT_SCREEN = 70
    SCROLL_LOCK = 71
    PAUSE = 72
    INSERT = 73
    HOME = 74
    PAGE_UP = 75
    DELETE = 76
    END = 77
    PAGE_DOWN = 78
    RIGHT = 79
    LEFT = 80
    DOWN = 81
    UP = 82
    NUM_LOCK = 83
    KP_DIVIDE = 84
    KP_MULTIPLY = 85
    KP_MINUS = 86
    KP_PLUS = 87
    KP_ENTER = 88
    KP_1 = 89
    KP_2 = 90
    KP_3 = 91
    KP_4 = 92
    KP_5 = 93
    KP_6 = 94
    KP_7 = 95
    KP_8 = 96
    KP_9 = 97
    KP_0 = 98
    KP_PERIOD = 99
    NON_US_BACKSLASH = 100
    APPLICATION = 101
    POWER = 102
    KP_EQUALS = 103
    F13 = 104
    F14 = 105
    F15 = 106
    F16 = 107
    F17 = 108
    F18 = 109
    F19 = 110
    F20 = 111
    F21 = 112
    F22 = 113
    F23 = 114
    F24 = 115
    EXECUTE = 116
    HELP = 117
    MENU = 118
    SELECT = 119
    STOP = 120
    AGAIN = 121
    UNDO = 122
    CUT = 123
    COPY = 124
    PASTE = 125
    FIND = 126
    MUTE = 127
    VOLUME_UP = 128
    VOLUME_DOWN = 129
    KP_COMMA = 133
    KP_EQUALS_AS400 = 134
    INTERNATIONAL_1 = 135
    INTERNATIONAL_2 = 136
    INTERNATIONAL_3 = 137
    INTERNATIONAL_4 = 138
    INTERNATIONAL_5 = 139
    INTERNATIONAL_6 = 140
    INTERNATIONAL_7 = 141
    INTERNATIONAL_8 = 142
    INTERNATIONAL_9 = 143
    LANG_1 = 144
    LANG_2 = 145
    LANG_3 = 146
    LANG_4 = 147
    LANG_5 = 148
    LANG_6 = 149
    LANG_7 = 150
    LANG_8 = 151
    LANG_9 = 152
    ALT_ERASE = 153
    SYS_REQ = 154
    CANCEL = 155
    CLEAR = 156
    PRIOR = 157
    RETURN_2 = 158
    SEPARATOR = 159
    OUT = 160
    OPER = 161
    CLEAR_AGAIN = 162
    CR_SEL = 163
    EX_SEL = 164
    KP_00 = 176
    KP_000 = 177
    THOUSANDS_SEPARATOR = 178
    DECIMAL_SEPARATOR = 179
    CURRENCY_UNIT = 180
    CURRENCY_SUBUNIT = 181
    KP_LEFT_PAREN = 182
    KP_RIGHT_PAREN = 183
    KP_LEFT_BRACE = 184
    KP_RIGHT_BRACE = 185
    KP_TAB = 186
    KP_BACKSPACE = 187
    KP_A = 188
    KP_B = 189
    KP_C = 190
    KP_D = 191
    KP_E = 192
    KP_F = 193
    KP_XOR = 194
    KP_POWER = 195
    KP_PERCENT = 196
    KP_LESS = 197
    KP_GREATER = 198
    KP_AMPERSAND = 199
    KP_DOUBLE_AMPERSAND = 200
    KP_VERTICAL_BAR = 201
    KP_DOUBLE_VERTICAL_BAR = 202
    KP_COLON = 203
    KP_HASH = 204
    KP_SPACE = 205
    KP_AT = 206
    KP_EXCLAMATION = 207
    KP_MEM_STORE = 208
    KP_MEM_RECALL = 209
    KP_MEM_CLEAR = 210
    KP_MEM_ADD = 211
    KP_MEM_SUBTRACT = 212
    KP_MEM_MULTIPLY = 213
    KP_MEM_DIVIDE = 214
    KP_PLUS_MINUS = 215
    KP_CLEAR = 216
    KP_CLEAR_ENTRY = 217
    KP_BINARY = 218
    KP_OCTAL = 219
    KP_DECIMAL = 220
    KP_HEXADECIMAL = 221
    LEFT_CTRL = 224
    LEFT_SHIFT = 225
    LEFT_ALT = 226
    LEFT_META = 227
    RIGHT_CTRL = 228
    RIGHT_SHIFT = 229
    RIGHT_ALT = 230
    RIGHT_META = 231
    MODE = 257
    AUDIO_NEXT = 258
    AUDIO_PREVIOUS = 259
    AUDIO_STOP = 260
    AUDIO_PLAY = 261
    AUDIO_MUTE = 262
    MEDIA_SELECT = 263
    WWW = 264
    MAIL = 265
    CALCULATOR = 266
    COMPUTER = 267
    AC_SEARCH = 268
    AC_HOME = 269
    AC_BACK = 270
    AC_FORWARD = 271
    AC_STOP = 272
    AC_REFRESH = 273
    AC_BOOKMARKS = 274
    BRIGHTNESS_DOWN = 275
    BRIGHTNESS_UP = 276
    DISPLAY_SWITCH = 277
    BACKLIGHT_TOGGLE = 278
    BACKLIGHT_DOWN = 279
    BACKLIGHT_UP = 280
    EJECT = 281
    SLEEP = 282
    APP_1 = 283
    APP_2 = 284
    AUDIO_REWIND = 285
    AUDIO_FAST_FORWARD = 286
    SOFT_LEFT = 287
    SOFT_RIGHT = 288
    CALL = 289
    END_CALL = 290


#: The left and right key of each modifier.
MODIFIER_SIDES: Final = {
    Key.CTRL: (Key.LEFT_CTRL, Key.RIGHT_CTRL),
    Key.SHIFT: (Key.LEFT_SHIFT, Key.RIGHT_SHIFT),
    Key.ALT: (Key.LEFT_ALT, Key.RIGHT_ALT),
    Key.META: (Key.LEFT_META, Key.RIGHT_META),
}


def find_key_for_keycode(keycode: int) -> Key | None:
    """Return the key that has the pygame ``keycode`` on a US keyboard, or None."""
    if keycode >> 30 == 1:
        return next((key for key in Key if key.value == keycode & 0xFFFF), None)
    if keycode == 127:
        return Key.DELETE
    # Scancodes 4 to 56, in order. The NUL stands for a key that US keyboards lack.
    characters = "abcdefghijklmnopqrstuvwxyz1234567890\r\x1b\b\t -=[]\\\0;'`,./"
    index = characters.find(chr(keycode)) if 0 < keycode < 128 else -1
    return Key(Key.A.value + index) if index >= 0 else None
