-- The navigation gains entries. Where a saved menu hides all that their group had, it hides them too.
UPDATE settings SET value = replace(value, '{"shown":{', '{"shown":{"/resources/poddisruptionbudgets.policy":false,')
WHERE name = 'menu'
    AND value LIKE '%"/resources/daemonsets.apps":false%'
    AND value LIKE '%"/resources/deployments.apps":false%'
    AND value LIKE '%"/resources/statefulsets.apps":false%'
    AND value LIKE '%"/resources/replicasets.apps":false%'
    AND value LIKE '%"/resources/jobs.batch":false%'
    AND value LIKE '%"/resources/cronjobs.batch":false%'
    AND value LIKE '%"/resources/pods":false%'
    AND value LIKE '%"/resources/horizontalpodautoscalers.autoscaling":false%';

UPDATE settings SET value = replace(value, '{"shown":{', '{"shown":{"/resources/networkpolicies.networking.k8s.io":false,'
    || '"/resources/gatewayclasses.gateway.networking.k8s.io":false,"/resources/gateways.gateway.networking.k8s.io":false,'
    || '"/resources/httproutes.gateway.networking.k8s.io":false,"/resources/grpcroutes.gateway.networking.k8s.io":false,'
    || '"/resources/referencegrants.gateway.networking.k8s.io":false,')
WHERE name = 'menu'
    AND value LIKE '%"/resources/services":false%'
    AND value LIKE '%"/resources/ingresses.networking.k8s.io":false%';

UPDATE settings SET value = replace(value, '{"shown":{',
    '{"shown":{"/resources/persistentvolumes":false,"/resources/storageclasses.storage.k8s.io":false,')
WHERE name = 'menu'
    AND value LIKE '%"/resources/configmaps":false%'
    AND value LIKE '%"/resources/secrets":false%'
    AND value LIKE '%"/resources/persistentvolumeclaims":false%';

UPDATE settings SET value = replace(value, '{"shown":{', '{"shown":{"/resources/resourcequotas":false,')
WHERE name = 'menu'
    AND value LIKE '%"/resources/nodes":false%'
    AND value LIKE '%"/resources/namespaces":false%'
    AND value LIKE '%"/resources/events":false%';
