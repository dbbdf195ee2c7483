"""What outlives a call: file versions, views, chips, edits and checkpoints, in a workspace's SQLite file."""
