"""Runs a program in a pseudo-terminal, and prints the screen contents after each change."""

import sys

import pexpect
import pyte

screen = pyte.Screen(220, 50)
stream = pyte.ByteStream(screen)
child = pexpect.spawn(sys.argv[1], sys.argv[2:], dimensions=(screen.lines, screen.columns), timeout=None)
while True:
    stream.feed(child.read_nonblocking(65536))
    print("\n".join(screen.display), flush=True)
