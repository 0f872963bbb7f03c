"""What the command line needs besides its arguments: showing results and progress, the SQL prompt, the demo."""
