image: local.test/box:1
replicas: 0
password: first-password
mode: calm
