"""Ultra Casino Dice on screen."""
