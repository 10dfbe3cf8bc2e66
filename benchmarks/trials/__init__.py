"""What the service must survive. Each trial starts its own servers on 127.0.0.1, and stops by itself.

A trial uses only the command line and HTTP. It prints its figures, and fails an assertion if a promise is broken.
"""
