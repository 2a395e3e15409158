apiVersion: v2
name: kubridge
description: A Kubernetes web console, shared by a team
type: application
version: 0.1.0
appVersion: 0.1.0
