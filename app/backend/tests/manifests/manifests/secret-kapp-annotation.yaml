apiVersion: v1
kind: Secret
metadata:
  name: kapp
  annotations:
    kapp.k14s.io/original: '{"stringData":{"pin":"PIN-4821"}}'
stringData: {pin: PIN-4821}
