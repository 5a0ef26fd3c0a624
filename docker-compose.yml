name: guessd

services:
  guessd:
    build: .
    ports:
      - "4242:4242"
      # The page on which people play in a browser.
      - "8081:8081"
      # The board shows names and scores, so only this computer can reach it.
      - "127.0.0.1:8080:8080"
    environment:
      GUESSD_LISTEN_HTTP: 0.0.0.0:8081
      # The host that the board tells students to use. A container cannot see its host's address.
      GUESSD_ADVERTISE: ${GUESSD_ADVERTISE:-localhost}
      # The zone of deadlines. It has no default, because a container's own zone is UTC.
      TZ: "${TZ:?set TZ to your time zone, such as America/Chicago}"
    volumes:
      - data:/lab/guessd-data
    restart: unless-stopped
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    logging:
      driver: local
      options:
        max-size: 10m
        max-file: "5"

volumes:
  data:
