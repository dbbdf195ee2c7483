"""What makes a function a tool: its parameters, the checking of a call, and the reply."""
