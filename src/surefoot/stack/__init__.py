"""Starting the stack: its environment, arguments and processes."""
