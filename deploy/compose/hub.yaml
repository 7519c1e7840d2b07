state_dir: /var/lib/plantwatch/hub
http: {listen: "0.0.0.0:9465", password_file: /run/secrets/hub}
