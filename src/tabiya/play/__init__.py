"""How one game is played: its opening, the referee, adjudication, and the pools of workers."""
