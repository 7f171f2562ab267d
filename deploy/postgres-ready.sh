#!/bin/sh
# The health check of the compose file's Postgres.
set -e

# By TCP, which is closed while the image sets a new database up.
pg_isready --quiet --host=127.0.0.1 --username="$POSTGRES_USER"

# The image reads POSTGRES_PASSWORD only when it creates the database. A changed variable makes a new container,
# so setting the password once in each container keeps the two the same.
[ -e /tmp/password-is-set ] && exit
psql --quiet --username="$POSTGRES_USER" --set=ON_ERROR_STOP=1 <<'SQL'
\getenv password POSTGRES_PASSWORD
ALTER ROLE CURRENT_USER PASSWORD :'password';
SQL
touch /tmp/password-is-set
