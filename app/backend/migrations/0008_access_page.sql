-- The group "Access control" gains a page. Where a saved menu hides all that the group had, it hides that too.
UPDATE settings SET value = replace(value, '{"shown":{', '{"shown":{"/access":false,')
WHERE name = 'menu'
    AND value LIKE '%"/resources/serviceaccounts":false%'
    AND value LIKE '%"/resources/roles.rbac.authorization.k8s.io":false%'
    AND value LIKE '%"/resources/rolebindings.rbac.authorization.k8s.io":false%'
    AND value LIKE '%"/resources/clusterroles.rbac.authorization.k8s.io":false%'
    AND value LIKE '%"/resources/clusterrolebindings.rbac.authorization.k8s.io":false%';
