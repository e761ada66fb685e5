"""The example networks that come with the program."""
