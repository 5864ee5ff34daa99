- id: livegate
  name: livegate
  description: Finds drifted env keys, host gates, faulty guard declarations and backend gaps.
  entry: livegate check --max-warnings 0
  language: node
  types: [text]
  # One process shares one look at the repository.
  require_serial: true
  # A commit that only deletes files passes no paths, and can still open a gap.
  always_run: true
