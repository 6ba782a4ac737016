"""``python -m ecs_input`` runs the probe."""

from ecs_input.ui.probe import main

main()
