- id: livegate
  name: livegate
  description: Finds the checks that cannot fail which a commit brings.
  entry: livegate check --staged --max-warnings 0
  language: node
  # One process shares one look at the repository.
  require_serial: true
  # A commit that only deletes files passes no paths, and can still leave a key behind.
  always_run: true
