services:
  picker:
    build: ..
    environment:
      ORCHARD_CRATE_DIR: /data/crates
      ORCHARD_WEATHER_TOKEN: ${ORCHARD_WEATHER_TOKEN}
