@rem The npm scripts start with `exec`, so that signals reach Node and not a shell. cmd has no such command.
@%*
