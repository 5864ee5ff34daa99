on: push
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: npm ci
        env:
          ORCHARD_WEATHER_TOKEN: ${{ secrets.WEATHER_TOKEN }}
      - run: npm run typecheck
      - run: npm test | tee test.log
