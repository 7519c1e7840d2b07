# A hub: plantwatch-trainer hub --config hub.yaml
# Commented settings show their defaults. Relative paths start at this file's directory.

# Notes, recordings, models and the signing key. Back it up.
state_dir: hub

# Agents on other machines need another address, which needs a password, and TLS.
# http:
#   listen: 127.0.0.1:9465
#   password_file: hub.password  # for people; each agent has a token instead
#   cert_file: hub.crt
#   key_file: hub.key

# An Ed25519 private key in PEM form. Without it, the hub generates one in state_dir.
# signing_key_file: $CREDENTIALS_DIRECTORY/signing.key

# A run takes a minute or more of one core. `never` disables scheduled runs.
# retrain_every: 1d

# For recordings. Above it the oldest are evicted, labelled ones last. Notes are never evicted.
# quota_mb: 20000

# Agents show each other's note texts as similar past cases, without asset ids or authors.
# With false, each agent receives only its own cases.
# share_cases: true

# notes:
#   # A name on the model hub, or a local directory on a machine without internet access.
#   model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
#   glossaries: []
