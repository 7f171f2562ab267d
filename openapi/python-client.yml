# For openapi-python-client, which does not know PGN's media type.
content_type_overrides:
  application/x-chess-pgn: application/octet-stream
