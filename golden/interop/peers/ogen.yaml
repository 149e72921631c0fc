# Only the client: its default OpenTelemetry calls would slow it.
generator:
  features:
    disable_all: true
    enable: [paths/client]
