"""The arena's texts in German, written by a language model. The library has its own."""

from ecs_input import load_translation

GERMAN = {
    "A bot": "Ein Bot",
    "Aim": "Zielen",
    "Aim line": "Ziellinie",
    "Charge shot": "Ladeschuss",
    "Controls cannot be saved: {error}": "Die Steuerung lässt sich nicht speichern: {error}",
    "Dash": "Spurt",
    "Dash, and reflect shots": "Spurten und abwehren",
    "Each name keeps its own controls.": "Jeder Name behält seine eigene Steuerung.",
    "Fire": "Schießen",
    "Hold to charge": "Halten zum Laden",
    "Instant replay": "Wiederholung",
    "Language": "Sprache",
    "Leave": "Gehen",
    "Menus": "Menüs",
    "Move": "Bewegen",
    "Navigate": "Navigieren",
    "New name": "Neuer Name",
    "Paused": "Pause",
    "Play": "Spielen",
    "Press Enter, A or Cross": "Eingabe, A oder Kreuz",
    "Quit": "Beenden",
    "Quit to title": "Zum Titelbild",
    "Reconnect player {number}'s pad, or press a button on a spare one": (
        "Verbinde den Controller von Spieler {number} oder drücke eine Taste auf einem anderen"
    ),
    "Rematch": "Revanche",
    "Replay": "Aufzeichnung",
    "Replay the last kill": "Letzten Treffer zeigen",
    "Replay: out of sync since tick {tick}": "Aufzeichnung: weicht seit Tick {tick} ab",
    "Resume": "Weiter",
    "Screen shake": "Bildwackeln",
    "Skip": "Überspringen",
    "Turn": "Drehen",
    "Up to four players. First to ten kills.": "Bis zu vier Spieler. Zehn Treffer siegen.",
    "Who is playing?": "Wer spielt mit?",
    "or tap here to join": "oder tippen zum Mitspielen",
    "Tap again to start": "Zum Start erneut tippen",
    "{name} wins": "{name} gewinnt",
}
_LIBRARY_GERMAN = load_translation("de")


class Translation:
    """The players share one screen, and so one language."""

    language = "en"


def translate_text(text: str) -> str:
    if Translation.language == "de":
        return GERMAN.get(text) or _LIBRARY_GERMAN.gettext(text)
    return text
