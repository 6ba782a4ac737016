"""A twin-stick arena for one to four players.

``game/`` is the match: components and processors that never import pygame, so that it also runs
headless. ``scenes/`` are the screens around it, each in an esper world of its own.
"""
