apiVersion: v2
name: journey-os
description: Journey OS's services, each in a Deployment of its own, on stores that you provide
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
