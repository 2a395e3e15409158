# A small application, for the tests of Helm releases.
apiVersion: v2
name: shop
version: 1.2.0
appVersion: "7.1"
