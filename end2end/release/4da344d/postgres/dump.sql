--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: _sqlx_migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);


--
-- Name: access_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.access_keys (
    id text NOT NULL,
    secret_digest text NOT NULL,
    name text NOT NULL,
    owner text NOT NULL,
    limits text NOT NULL,
    disabled bigint NOT NULL,
    created_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    used_at bigint NOT NULL
);


--
-- Name: audit; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.audit (
    id text NOT NULL,
    at bigint NOT NULL,
    who text NOT NULL,
    action text NOT NULL,
    cluster text NOT NULL,
    namespace text NOT NULL,
    target text NOT NULL,
    detail text NOT NULL,
    outcome text NOT NULL,
    words text NOT NULL
);


--
-- Name: clusters; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.clusters (
    id text NOT NULL,
    label text NOT NULL,
    read_only bigint NOT NULL,
    production bigint NOT NULL,
    credential text NOT NULL,
    created bigint NOT NULL
);


--
-- Name: settings; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.settings (
    name text NOT NULL,
    value text NOT NULL
);


--
-- Name: sign_in_attempts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sign_in_attempts (
    bucket text NOT NULL,
    attempts bigint NOT NULL,
    expires_at bigint NOT NULL
);


--
-- Name: sign_in_codes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sign_in_codes (
    digest text NOT NULL,
    ticket text NOT NULL,
    expires_at bigint NOT NULL
);


--
-- Name: sign_ins; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sign_ins (
    id text NOT NULL,
    user_name text NOT NULL,
    address text NOT NULL,
    agent text NOT NULL,
    created_at bigint NOT NULL,
    expires_at bigint NOT NULL
);


--
-- Name: users; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.users (
    name text NOT NULL,
    source text NOT NULL,
    subject text NOT NULL,
    group_names text NOT NULL,
    administrator bigint NOT NULL,
    disabled bigint NOT NULL,
    password_hash text NOT NULL,
    password_temporary bigint NOT NULL,
    seen_at bigint NOT NULL
);


--
-- Data for Name: _sqlx_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1	settings	2027-01-04 11:33:19.586334+00	t	\\x96e21083e71b81788b776ace3d0abfcc619c31ff4c7a992396485afbee1030e8e4a7d6d20fbe63ac58997b5201a023ab	1318086
2	sign-in	2027-01-04 11:33:19.587996+00	t	\\x24e9f1e3866796711e8840c4101694d0599def2969f4d20a92ffb8205308496f9f9588c1224c57b8d298366556216961	3076599
3	clusters	2027-01-04 11:33:19.591185+00	t	\\x20358970db8b573dd805d0a9ca7e4d4886c283db242b6b8e54017f9ea2737fe284dcd4023c4a03e0ee404100911c733d	3819016
4	access keys	2027-01-04 11:33:19.595148+00	t	\\x5cfdc330d2e7c5209e11840e32f9a7f32dd940426a59d1b7813556d8fdaecbaed2c03f5cd41a0e0ec5200ca0c6f5af1b	1049335
5	audit	2027-01-04 11:33:19.59631+00	t	\\x9225677bcc77478051ce2c23f17d5cce3db197f326b77c23c1184a67d9073e3b5bc332371a940bcf89e9e0f8a2fc2692	915255
\.


--
-- Data for Name: access_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.access_keys (id, secret_digest, name, owner, limits, disabled, created_at, expires_at, used_at) FROM stdin;
53f272fe1f535146	45613d66019f98f9629f0312f3e452ab78d7eb09d26f1854eac8175ea631b7f8	personal		{"clusters":[],"namespaces":[],"actions":["update-image-tag","restart-workload"]}	0	4103694000	4166766000	0
ba14be6cba7274be	bd28f4ea1d64221b0084360dae54dd82cc1d9f9df82e4cfe3d6d3d75fb4bd186	limited	local:ada	{"clusters":["prod"],"namespaces":["shop"],"actions":["restart-workload"]}	0	4103697601	4166769601	0
4c349501c12211f8	3116ad2f383cd15f7042047b6293216c84836188e682f479e5266fa74ef633e3	leaver	local:leaver	{"clusters":[],"namespaces":[],"actions":["update-image-tag","restart-workload"]}	0	4103697601	4166769601	0
88dc35dacda07469	2959376a831bf14bcfcdd69bf24c0ae29d18cd8f9f058e68933e7c35058f3c75	disabled	local:ada	{"clusters":[],"namespaces":[],"actions":["update-image-tag","restart-workload"]}	2	4103697601	4166769601	0
3638849b7be33af4	85fcd4d63f7f330b9a3d9af7c3a7061bcfbe1474048103f2a200b313eda3055d	release	local:ada	{"clusters":[],"namespaces":[],"actions":["update-image-tag","restart-workload"]}	0	4103697601	4166769601	4103697601
\.


--
-- Data for Name: audit; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.audit (id, at, who, action, cluster, namespace, target, detail, outcome, words) FROM stdin;
180817c12a360cba14e03bd977b8aa46ca0ee8b603e580c2	4103694000123879		create-access-key			access key 53f272fe1f535146 (personal)	730 days, {"clusters":[],"namespaces":[],"actions":["update-image-tag","restart-workload"]}	done	 create-access-key   access key 53f272fe1f535146 (personal) 730 days, {"clusters":[],"namespaces":[],"actions":["update-image-tag","restart-workload"]}
97091b271386d1e2f8f4b9981dd3e670b345f76499589716	4103697600316764	local:admin	change-password			local:admin		done	local:admin change-password   local:admin 
131a9e51d45a51de5f08bc5698b21b3a524024d86e3380ed	4103697600377411	local:admin	sign-in			local:admin	source=local address=127.0.0.1	done	local:admin sign-in   local:admin source=local address=127.0.0.1
b3bd6f376e1db7fdc6fa5033df33f8ef0f664b58fd0a4705	4103697600387574	local:admin	create-user			local:ada	groups=ops,研发 administrator=false	done	local:admin create-user   local:ada groups=ops,研发 administrator=false
c1458492ddb9d10bf0362a163ea250bded658777d777cf9f	4103697600492855	local:ada	change-password			local:ada		done	local:ada change-password   local:ada 
3ad5990078010142f2c52bff1d74833e40ac19c47046af46	4103697600493601	local:ada	sign-in			local:ada	source=local address=127.0.0.1	done	local:ada sign-in   local:ada source=local address=127.0.0.1
0a343a35be2de4bd10f87d4cf0008ca4c43085a225e88c97	4103697600509124	local:admin	create-user			local:leaver	groups= administrator=false	done	local:admin create-user   local:leaver groups= administrator=false
1ad42063f444f3c5565dfca98d97dccc53c0e2e02a9d3eb5	4103697600605428	local:leaver	change-password			local:leaver		done	local:leaver change-password   local:leaver 
49e70a4dd21e3eb0b01ed1306cc8373006cc6422cd11ab4d	4103697600607210	local:leaver	sign-in			local:leaver	source=local address=127.0.0.1	done	local:leaver sign-in   local:leaver source=local address=127.0.0.1
bd2993972a4eeda2838d71c3b238db26a15364b12cd48d20	4103697600617267	local:admin	create-user			local:locked	groups= administrator=false	done	local:admin create-user   local:locked groups= administrator=false
89fe818424370b4264924cea203daeaf5af0c12073ac1227	4103697600697287	local:locked	change-password			local:locked		done	local:locked change-password   local:locked 
c16b7b4bc3bdb11528594f7997e667ab1e4002700bf26f64	4103697600697744	local:locked	sign-in			local:locked	source=local address=127.0.0.1	done	local:locked sign-in   local:locked source=local address=127.0.0.1
a915c7cd05e9cd312d3e59e670de22705cb502eaffb32b92	4103697600711659	local:admin	create-user			local:newcomer	groups= administrator=true	done	local:admin create-user   local:newcomer groups= administrator=true
9d2b79d3631409ac5860a118ec76f7cf56b7eadd948b4039	4103697600785400	oidc:grace@example.test	sign-in			oidc:grace@example.test	source=oidc address=127.0.0.1	done	oidc:grace@example.test sign-in   oidc:grace@example.test source=oidc address=127.0.0.1
8ba3272438e71bcab781dc75e8ae7398d273ed23d1af4040	4103697600892098	proxy:linus	sign-in			proxy:linus	source=proxy address=127.0.0.1	done	proxy:linus sign-in   proxy:linus source=proxy address=127.0.0.1
80e3442e9fb3560c93eb21feb89a6f2f79c04f760687c9da	4103697600942176	local:locked	sign-in			local:locked	source=local address=127.0.0.1	forbidden	local:locked sign-in   local:locked source=local address=127.0.0.1
896ecb4e340213ece9b0a99ba612484c5530a4719a69db2c	4103697600984016	local:locked	sign-in			local:locked	source=local address=127.0.0.1	forbidden	local:locked sign-in   local:locked source=local address=127.0.0.1
38c1f948f4de0276115627bee492d3825892baf3613d689c	4103697601027641	local:locked	sign-in			local:locked	source=local address=127.0.0.1	forbidden	local:locked sign-in   local:locked source=local address=127.0.0.1
bac853e93562f77b616eb4d8274fa5bb82af28805569ca87	4103697601071766	local:locked	sign-in			local:locked	source=local address=127.0.0.1	forbidden	local:locked sign-in   local:locked source=local address=127.0.0.1
c4c376714d3e7ec3497be7a8f8682b59db4859cfb391806a	4103697601111961	local:locked	sign-in			local:locked	source=local address=127.0.0.1	forbidden	local:locked sign-in   local:locked source=local address=127.0.0.1
aae5a8c7a98eef11c443871da7813ad67e695d9a73626cf2	4103697601124645	local:admin	import-cluster	prod		prod	server=https://127.86.42.1:26443, label=生产 EU, read-only=false, production=true	done	local:admin import-cluster prod  prod server=https://127.86.42.1:26443, label=生产 eu, read-only=false, production=true
a1c2870b4ed32bedc731eaf380a008b2964b1a0ff6ccdc1a	4103697601138117	local:admin	import-cluster	arn:test:cluster/edge		arn:test:cluster/edge	server=https://127.86.42.1:26443, label=, read-only=true, production=false	done	local:admin import-cluster arn:test:cluster/edge  arn:test:cluster/edge server=https://127.86.42.1:26443, label=, read-only=true, production=false
85d4bb258d814946b88e1b410ac7f323fa8566f3f3275160	4103697601179685	local:admin	import-cluster	测试		测试	server=https://127.86.42.1:26443, label=, read-only=false, production=false	done	local:admin import-cluster 测试  测试 server=https://127.86.42.1:26443, label=, read-only=false, production=false
199f04cb081d09e8f0f9115c9c303b928ce2fa5e7832bb4c	4103697601190970	local:admin	mark-cluster	staging		staging	label=Staging, read-only=true, production=true	done	local:admin mark-cluster staging  staging label=staging, read-only=true, production=true
a5f956797ab876527d3524b80ea04e98208bc27d1dad4c0e	4103697601200120	local:admin	change-setting			menu	/devices=shown, /resources/clusterrolebindings.rbac.authorization.k8s.io=hidden, /resources/clusterroles.rbac.authorization.k8s.io=hidden, /resources/ingresses.networking.k8s.io=hidden, /resources/jobs.batch=hidden, /resources/rolebindings.rbac.authorization.k8s.io=hidden, /resources/roles.rbac.authorization.k8s.io=hidden, /resources/serviceaccounts=hidden, /resources/services=hidden	done	local:admin change-setting   menu /devices=shown, /resources/clusterrolebindings.rbac.authorization.k8s.io=hidden, /resources/clusterroles.rbac.authorization.k8s.io=hidden, /resources/ingresses.networking.k8s.io=hidden, /resources/jobs.batch=hidden, /resources/rolebindings.rbac.authorization.k8s.io=hidden, /resources/roles.rbac.authorization.k8s.io=hidden, /resources/serviceaccounts=hidden, /resources/services=hidden
fea20dec02eab7200d43e8c835d16ccefea413d5583d2a75	4103697601211278	local:admin	change-setting			audit-retention	days=381	done	local:admin change-setting   audit-retention days=381
659b52efed32f9412b55e2b9d3001620960ef0614581e6de	4103697601216238	local:admin	change-setting			audit-retention	days=382	done	local:admin change-setting   audit-retention days=382
510ad23b6f6f6eb768780fa4182d9ff78c79c51dfeb030ae	4103697601221366	local:admin	change-setting			audit-retention	days=383	done	local:admin change-setting   audit-retention days=383
6762103c18d8d2f101fdb0ed77a732452e2df8f1f69991ec	4103697601228847	local:admin	change-setting			audit-retention	days=384	done	local:admin change-setting   audit-retention days=384
8f4edd6e77a221b5c48eb079bf11ab3a95f24f2e09012ce4	4103697601206096	local:admin	change-setting			audit-retention	days=380	done	local:admin change-setting   audit-retention days=380
e8cf719765e43d0f3f9d64fd53ff385982824831f89ea67d	4103697601242398	local:admin	change-setting			audit-retention	days=386	done	local:admin change-setting   audit-retention days=386
df504c3f1f9cf56fabc7bea27756dd0a35be08deb95b187d	4103697601249960	local:admin	change-setting			audit-retention	days=388	done	local:admin change-setting   audit-retention days=388
17ffa2e1f88ea318407358b41625ba674b21810ce556a858	4103697601258475	local:admin	change-setting			audit-retention	days=390	done	local:admin change-setting   audit-retention days=390
429347596a7cde00f7a16437fa6f2c8b231cf53b3e6eba0b	4103697601283792	local:admin	change-setting			audit-retention	days=394	done	local:admin change-setting   audit-retention days=394
4b0f554810aefad5078da7379a4eab10b4aaa2372aa3fe7e	4103697601313623	local:admin	change-setting			audit-retention	days=399	done	local:admin change-setting   audit-retention days=399
d08cb9c1a6c7d865333944296ce827df0540aa70fd463713	4103697601347048	local:ada	create-access-key			access key 88dc35dacda07469 (disabled)	730 days, {"clusters":[],"namespaces":[],"actions":["update-image-tag","restart-workload"]}	done	local:ada create-access-key   access key 88dc35dacda07469 (disabled) 730 days, {"clusters":[],"namespaces":[],"actions":["update-image-tag","restart-workload"]}
7e35b30278c7bb84d837af71863ce18735ad6a5fd0629bc3	4103697601233265	local:admin	change-setting			audit-retention	days=385	done	local:admin change-setting   audit-retention days=385
683913f522606806780c50977a7551232f193fbaa55c888d	4103697601265385	local:admin	change-setting			audit-retention	days=391	done	local:admin change-setting   audit-retention days=391
1be74cfcb9e6f6224de5851f4f67ae7f8bce06f4d1a8df57	4103697601307966	local:admin	change-setting			audit-retention	days=398	done	local:admin change-setting   audit-retention days=398
e01938580586fc24b6a8ad11748a83f188bad26ecb1312e9	4103697601331672	local:ada	create-access-key			access key 3638849b7be33af4 (release)	730 days, {"clusters":[],"namespaces":[],"actions":["update-image-tag","restart-workload"]}	done	local:ada create-access-key   access key 3638849b7be33af4 (release) 730 days, {"clusters":[],"namespaces":[],"actions":["update-image-tag","restart-workload"]}
9ffb88359a9bb54a31aee6c6f2141a8eccb598c0d5620725	4103697601389153	local:admin	disable-user			local:leaver		done	local:admin disable-user   local:leaver 
afdfb0f317a4466a400c25e232e3fe507af011ed21b40ce3	4103697601637105	local:ada	restart-workload	prod	default	deployments.apps/web	access key 3638849b7be33af4 (release): restart-workload	forbidden	local:ada restart-workload prod default deployments.apps/web access key 3638849b7be33af4 (release): restart-workload
1cd33017cd0401ed9492e60ea556a2a8f6bb3233109deaf5	4103697601245833	local:admin	change-setting			audit-retention	days=387	done	local:admin change-setting   audit-retention days=387
e895d51d044643eff35dd69d8a3f949e9c95c7543371db3a	4103697601254012	local:admin	change-setting			audit-retention	days=389	done	local:admin change-setting   audit-retention days=389
d4deb6e0f37c83da1bc2e19938f86ce6190b881c490585d1	4103697601270797	local:admin	change-setting			audit-retention	days=392	done	local:admin change-setting   audit-retention days=392
7d0e37455a3aee3efb5af3b85e3ee04512f30fb44ce180f3	4103697601278051	local:admin	change-setting			audit-retention	days=393	done	local:admin change-setting   audit-retention days=393
f0f840a9e2a6b731b9042e928ae48c2e9dceb5403a7ab6ce	4103697601288041	local:admin	change-setting			audit-retention	days=395	done	local:admin change-setting   audit-retention days=395
bdfce80286c5910281ec61b64b6e31f0dac43b66e6059360	4103697601317509	local:admin	change-setting			audit-retention	days=400	done	local:admin change-setting   audit-retention days=400
5b2a0f31712da430a63d7e262fb3b1991d8c5d3103ac0d42	4103697601339004	local:ada	create-access-key			access key ba14be6cba7274be (limited)	730 days, {"clusters":["prod"],"namespaces":["shop"],"actions":["restart-workload"]}	done	local:ada create-access-key   access key ba14be6cba7274be (limited) 730 days, {"clusters":["prod"],"namespaces":["shop"],"actions":["restart-workload"]}
470e640959bc3d3bcd06751bdcf0a95b2e654dc9a5abe073	4103697601653701	local:ada	sign-out			local:ada		done	local:ada sign-out   local:ada 
31017e682ca1e65e60644be5c22bd57275c7ba84b1159d8f	4103697601294698	local:admin	change-setting			audit-retention	days=396	done	local:admin change-setting   audit-retention days=396
4e3f3e75bc129f9cef0c9042b797218d1e831c8cfa24cebb	4103697601303235	local:admin	change-setting			audit-retention	days=397	done	local:admin change-setting   audit-retention days=397
11cb5fd9a09bbf9dbf797970a494ff4dcbfc9d4a92c6db75	4103697601354158	local:ada	create-access-key			access key e5813e6f7374760f (revoked)	730 days, {"clusters":[],"namespaces":[],"actions":["update-image-tag","restart-workload"]}	done	local:ada create-access-key   access key e5813e6f7374760f (revoked) 730 days, {"clusters":[],"namespaces":[],"actions":["update-image-tag","restart-workload"]}
f0c36f720c9872d6c8d4dca00faa7fe77691d2c37d949076	4103697601574405	local:ada	patch	prod	t-7439280c	deployments.apps/web	access key 3638849b7be33af4 (release): update-image-tag local.test/box:2; spec.template.spec.containers[0].image=local.test/box:2	done	local:ada patch prod t-7439280c deployments.apps/web access key 3638849b7be33af4 (release): update-image-tag local.test/box:2; spec.template.spec.containers[0].image=local.test/box:2
41ecaba5878e073505a3ccf48f4dd2c16609e417609bafe7	4103697601619093	local:ada	restart-workload	prod	t-7439280c	deployments.apps/gone	access key 3638849b7be33af4 (release): restart-workload	not-found	local:ada restart-workload prod t-7439280c deployments.apps/gone access key 3638849b7be33af4 (release): restart-workload
20afeebba17359aad3d54d1bdbcd884bca46ebc96bcebd02	4103697601361437	local:leaver	create-access-key			access key 4c349501c12211f8 (leaver)	730 days, {"clusters":[],"namespaces":[],"actions":["update-image-tag","restart-workload"]}	done	local:leaver create-access-key   access key 4c349501c12211f8 (leaver) 730 days, {"clusters":[],"namespaces":[],"actions":["update-image-tag","restart-workload"]}
c5a4dd1ec93f0362739ba60ef7d8315312cc4e3b283831f6	4103697601369178	local:admin	disable-access-key			access key 88dc35dacda07469 (disabled)	owner local:ada	done	local:admin disable-access-key   access key 88dc35dacda07469 (disabled) owner local:ada
2636c43184308f461225557ae897807c2d0a543fc301a73f	4103697601382931	local:ada	revoke-access-key			access key e5813e6f7374760f (revoked)	owner local:ada	done	local:ada revoke-access-key   access key e5813e6f7374760f (revoked) owner local:ada
5c6380d2c6f2d67baa5474bfaac8c53fcdc25074b6dc0363	4103697601644285	local:ada	restart-workload	staging	t-7439280c	deployments.apps/web	access key 3638849b7be33af4 (release): restart-workload	read-only	local:ada restart-workload staging t-7439280c deployments.apps/web access key 3638849b7be33af4 (release): restart-workload
\.


--
-- Data for Name: clusters; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.clusters (id, label, read_only, production, credential, created) FROM stdin;
prod	生产 EU	0	1	0aa4acc6134d9d8739435df327b65effcf96f512619520c06e793adf20a016ed75b51a00c853dddfbc81242c5e1039819784f13767047e1085220afc400de478900f800b0ce994e11bd7fc707b2262a2970dc2e54e2c05739c83ee19b79c2ba11483205b35f4a181c4a48162ca39dae341bc54527eebd56e1eb737e954c6f03e030f04308ff4b4b61f517c59da22a5d7b2b5120f70c6969397a2d830d8bc1dc13f1d0511d56b3561d70583b1334c62ad8fd530be8e22a4f97155908b94d238a46e744336517bdb112cf97657e16f39039bd0028fd85d833a1a0b76f5950f90b5358c26d51dc2d0e4dbb2fba3b4944d2c1d27c05599648693239e1f1d42a67ef82ef3a2292f228c3c112d43b145e23ed06f2ba799e1701de122a92d932e0376e835cd636fe724e7311f7a0c72402e94c34d571b6823097fd4526566ae02825de45a31f20e1963bc4a4ce4b027691e85a8e1de7ef9a3f5606a335c2d72f6932266b265e4a768b39926c3738abe1fd878f57c0f5518718c148e01112df01502cf306e734e058a0a08473d384537a4639d660dd06e704c09f437606413ab767b773ebb880f83b734360ae8330bce1619726855dd05634bf618f6c5823f339f83f06003ad4b509b4e7fe49d73a16b49108fdcd6c3ab7129c4905c989ebeb4b5c38959bc9402d62de83968975408e3b0650ec5b9439e4f486b8cfe96c1bea014b4b7470af7992a4015eb235bcfd02791e2fafe693114dbd02254876f63943b4b434d93d1e26141ac6bbe44819149c731b6043907dac1e01d8d73597b2b35a609236043cabc5efaabc5e409c32778b9e411dc6805b88a88ae6d91f8cf172eb1e12e4e7538b1b62b69a4fae9fdbd96f43e0117297097299fda74d6854f190520f3b25c991541ce12d02901108a93436efde4f4f8c038375201f710056a096683fc079999a893aeaab60a855003d61d056097acc7744a0812c0fe424085a26d2d5f123bad6adec1f26894ae8a4b0850131aad2e4085c58b9780e28491ce35fe2d97014bd59c4c9f8eecf717366b90a412614d6983209262751145b79c297f2395126edd874f0322b0c71d191c9926d471aeaeba2582062f98b1189591f3b859e9a20c1b27e85a747b5a64d22205ae626a05b7fd477a528edcad29b5ae9f564cd4eb1c0a6e266520ecf550468a9d014254522366932992bf7ee3cdfe558b715279918b0096eeecb0fa221db42b534922b91401abe460d73afbebde83a835739405ec780114517020c96c304d1526fa572dc6ae39be3d5d21603dd81201dde5d88fb39af23520aeb263b776498a9078c92f6c6979e4b6eae8e4f645ca9d74c27b33714b9a62ef4efceb4e4e919ce2a2709453ce60cb97133f37536300bbc5b45bcbdf3f40e8dafd0808542d484cab47146e0d65	4103697601125479
arn:test:cluster/edge		1	0	5201e1e8ffa820452248e6bb2d2afedeb657753b2508b13cbab97d42f9ecc494c83e367497769d1c066a7ae23d7347007e9996aaffe22486381ff622fbf88a1dc97b27a2cbd1efcfab66d159c8f13b17e8b7007024df05b7ba810440dbae910c51aea1024abd1f599ab3715a3d6b61415c327e6805995ac2de1c2f3fe21233c61781f1fd40ac7edbd2257056c2701d6264b93152081c0cac5924441587ce728af931365464785e42c50cb05c3f4a0cea62210df862c84e8c282887e4f55019a8dc16c16f11c6bbd6ce930581caf932dbf8257aea058edfc381b96f43e30d8ec9d00eadbdf9153783a09b8eae23fb712b2881e191e9f5705de112b9951bcd6a7a93943b4c9d3ca4637b8230b4eac06f38773cb34f481932d7963c1b23adc4155e07c1aa3a3e5a20eb5184db7f65ddb5af81ae61a1e79d5ed69da48434bf4c762deacd66f7c8a3d747d546d9964152243ae864d53bc8cacb9d3b57db307f228da7f07a0546b66a2812c795d553e992a2e90fe3964a24e5cf5b4f027f949510306819f3309fd3777d501f2dfc7257f3656624e8d4212e19e8f23684011ef254a60f50f84a64fe46d32493e18cfce914770d020b64c8b14ca3fc20d55f4f6034f4435a7465e55503ee28f6b89316def224cbb65e1f3b3c27acdfc10d9217f3ae48b8fa34080ebadd89a84d0b787c60332c27f4ce339f3798eda8dbd72b7fbae4d6d51256cd02ee61ffb14c9ca7f261519626c8e9b4531888eeb626fbce399f0e956fb1194571369635e2d85e36d690e14dc67ccb4c823331424627235f7d677cac65817e816d8211ef848ee4ff9999787cf5195e8587831048a5c6b5e8d52c79e6a3eaef76f81542433c76e6e710b2d11023181bebd9b2a2890c3c50a9918cd906f2f7256bc22e63848c9f557e92b5ed2acdd3ab89d0964b261dbf81b647c0e633941251042f73a5d39a45a62115187e4ba3ea9b10cd1672027924af7322ee2ecf683ed9b8e13dd96b00e23f81c7c35c08fea137b29e401083d1bf187739954c259541c71ef334735fdb9395ed32e3f018e48cb8e55564ab12f383ad7db848aca9a72c0a542408d0f24feaf7badd615260b191c5ac6e5b79f176fd185da204856eae319652ac0ac4ba4221191228e052a0947594169c0b9174c6aa4ef6ff70104bb75bb5d838a4da9371020883cd9e5abf38ce019bd13ed0b38e6a20d7a7858fb2307c2b5b27a0fabde6be4f48babfcfce53a21451c2b30f571c33b7a0085f3504bf1cdec21539475500f14fcde8ae64f49b7f53caf17a27f12d2feea56f3fe6124e3b24c399fbccc41d4b3e5d4c08149fe597d839bfcd7e150e45554a2417770a8d3b21a423208769d474a27c3e9c2d1be171693dedffe5cd5c5619f8cd9460bb96d788d11164c07435d1a4f0206811914e32c66f451caecefdc8747a271b0db14ed170273853637a3a6aa60ce31e639724d104b1870c1cff0839ef114cc0c902b40903d3da2840e10b2d7730dc8c99fdc3cd119cddd0de9879a034a72381532aa5fc72c87f7e19544ca085de350724b159d529b3b0ed6c1518fb811850fa582edd62b1e9cb70987decb83d3ff35fe1c2715540e85d77102c2c99fbf508fdc4fba5689e5901ce04bdced38745729a75cae750f82aaac96e51607e9c5ad291d6b0f445d831ac0d6538a047d4d7d000beaa775a873566594cb310bdb9d18873fb9ad92df29dafc683637fcd90011d1a30e8100012dbb42bf128e3a229b70d9d3e590051df43dcd387e70194b58c6e794cfd479d75dbbda7345be22f4f7300ba77e2d45b416d942f9851765878f863b8e195c3b478d43b2307718e02c556edcd270e101578b47ede272656b3d783093ed8d1e90d03a960ed7729e37b8ed6170b1a937d3d5b8de35253d02e6f479a81be8088a963387ba2e940f5de5f01731a3d29e4886a730a94bd7d2250dff6da08299c8a8a0c706f0b9a0cea816981e270b1c6dc32e2dcac12504068dccd4a04bc7b2406b7a12dce28dda688d65b9aba2a8500e2839a2ab9f2f309d53cfc0df1e07b79c53c98126af65b13c98030468ab197d324ecc38b1373e42fc1d91d705842f831649765f1ce29cef2e65575d81363d4cca68b429edf01e08b0cd460b94be19061a879a9156637cf84d360fec8c20477d0a7df93b163ea512c6abef029bd52dc6db1bc33552e562cdac97da006073c8777612e95b96222ad2fc8f703bf309037df4e5d4a503883f42c884e3fb364e3db9998c2f4645ec113f294dadcea8895b4222d951d03f1e9757f0b465f31095448992d8649a5300b9a769cbba2fb0b613b020215a4ed15183d889c8340c623cbb8f2ce9f8f545aa9acab7a9ff07f843cf3fa512cb7c0c08e7915947e8e864dc5fcd221d049811032e4e61cd0329eea80a75b5ebc72e5ba15cc0b1bcd6783136fba7887a8a673ea9af22e9ad1b780873875741a2f69e1033eb8c17ad7cd54a43cea3c1f8c0f2152405989cc492c8a70c38bf8405c5c988a25f7e6f2452f6b3e9ac76fa2477a0f0dde676ceab04301197fc099e2194e3576ae755d6e466cc5de94dc094d6e0f673f656277d5f21ac9914b6a3723579e680447d36a65c1058e12f616936a20cb3732d56e4047ff9a84481ac7277276e0bfd318a2e9194701ba2a397fb5286fb166bfc1fcb3a1b16ddabbab279156d512e64841a251addeefdd44c2791360c5ef317c4d6d08bbb6190a2b4933b0ba58a506f287ea84f8e43201f994255b4dd2bce1280d67b55d60a4499a83e37e7dfe2aaebfe426bc879f8cbe565936d34eaed06564fdd4d171a11627b30c5cee9ba9b8a342cdeeae36b3c5380ab03df0251b608b06c846a3451e6241260a4840b801e0ceeceb03e29c0a8f3810acd811db3aeafe52e5b58891ab329dd976017f6a65ac0ee758a8dfd8bdc87cbc381d790ebd118af45e7077500a1787dc208815112cf69fee7cf6c9ace31a31f1260a4d	4103697601138722
测试		0	0	07778e7cac43a95d188295e025259fe20c3d040ba777670e2edcb983514df911f4afb4f1ee72b356234a903fe30d7f5e713adeb1d7c38785dcb416c45edeba64ebef8f78765f7c3d1960d335a641146f4cf4899a97f493ee2842fca79e288a96803605c9e0f133501fc752b42453e3b8b131ee675c29a66d015eead26749cbd61034f52a5a252f05ae7e545038da2b45093183c1c21ecc5bfa976280a52122f8191d31a34c2e1ef80acbb9196964cfaac1f7ee1297c7a00f7ade8420426211aad5ccab76de73768bd69c4166003f5a317ed077fba89bf4d86b9fcdd3d071c76289048417ad2807454c955acba9e8	4103697601180925
staging	Staging	1	1		0
\.


--
-- Data for Name: settings; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.settings (name, value) FROM stdin;
key-check	"02b1ff7af709b193ac15ae4f735e40fa"
launch-round	"efb8d6dfb1cb15fd4f8b8e2705554f82e94316c27aef2f2f"
menu	{"shown":{"/devices":true,"/resources/clusterrolebindings.rbac.authorization.k8s.io":false,"/resources/clusterroles.rbac.authorization.k8s.io":false,"/resources/ingresses.networking.k8s.io":false,"/resources/jobs.batch":false,"/resources/rolebindings.rbac.authorization.k8s.io":false,"/resources/roles.rbac.authorization.k8s.io":false,"/resources/serviceaccounts":false,"/resources/services":false}}
audit-retention-days	400
\.


--
-- Data for Name: sign_in_attempts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sign_in_attempts (bucket, attempts, expires_at) FROM stdin;
60439958cb4224fe64402e4343098212300405505ed248acde3bef6cd969ae9c	0	4103698500
72db8b3d64072f6da22e4fa8525dde4ea510de8b870522240e25d215ba2de420	0	4103698500
58b6eaa00dbfb2e4c43d04d7195b969c5c3da25e26841db55814d8d782e9bd69	0	4103698500
8b8faa0d5730912b6cbdddf8745a25df3d47a097dc9dfa95f6308db7e42002b3 127.0.0.1	5	4103697900
127.0.0.1	5	4103697900
8b8faa0d5730912b6cbdddf8745a25df3d47a097dc9dfa95f6308db7e42002b3	5	4103698500
\.


--
-- Data for Name: sign_in_codes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sign_in_codes (digest, ticket, expires_at) FROM stdin;
\.


--
-- Data for Name: sign_ins; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sign_ins (id, user_name, address, agent, created_at, expires_at) FROM stdin;
2ea05838ca709fed2641ff53713fd1930afe2037658ed7c3	local:admin	127.0.0.1	Firefox/1	4103697600	4103740800
dfba9d14bf7292478bf9f3aa9b32da6c19bf418c2592fe84	local:locked	127.0.0.1	Firefox/1	4103697600	4103740800
a87f5c643257d01a57bca3869a86b7741cb4070a0d7c935e	oidc:grace@example.test	127.0.0.1	Firefox/1	4103697600	4103740800
ea53482e0328367a64c3f3eb62de55928416c1fec8f51ddc	proxy:linus	127.0.0.1	Firefox/1	4103697600	4103740800
\.


--
-- Data for Name: users; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.users (name, source, subject, group_names, administrator, disabled, password_hash, password_temporary, seen_at) FROM stdin;
local:admin	local		[]	1	0	$argon2id$v=19$m=19456,t=2,p=1$wEYdnF1E1iV7M4Ae3zxlFg$hMi6C5tFTrrBFne446wMZWhG+JuBmwLLzSJmeHJVsjg	0	4103697600
local:ada	local		["local:ops","local:研发"]	0	0	$argon2id$v=19$m=19456,t=2,p=1$IzxkS1u+mIl+yHk6fEpgEA$H/3mX1sBsKYwSCWLJ/7cti205OubEybqm1ykzIJxHjU	0	4103697600
local:locked	local		[]	0	0	$argon2id$v=19$m=19456,t=2,p=1$V/rGtdQXk4ipq5AILGyK/g$csfwcJclqvh/cIZOhjBYnHbNY1Hu9r/KQEjGAFCgYDI	0	4103697600
local:newcomer	local		[]	1	0	$argon2id$v=19$m=19456,t=2,p=1$a0D37AlEwnEJ97H+fGduNg$cxyYxt1E24rP1NupQ0I0lXHikb43B4Sy5lCnTpIlSEQ	1	0
oidc:grace@example.test	oidc	person-1	["oidc:platform"]	0	0		0	4103697600
proxy:linus	proxy		["proxy:qa"]	0	0		0	4103697600
local:leaver	local		[]	0	1	$argon2id$v=19$m=19456,t=2,p=1$CayWPSyptV786/6GNYCf7Q$TThH7MtjnVvGkWwXV0x5pWevQiDzQdtZVlHMP55dlPY	0	4103697600
\.


--
-- Name: _sqlx_migrations _sqlx_migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);


--
-- Name: access_keys access_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.access_keys
    ADD CONSTRAINT access_keys_pkey PRIMARY KEY (id);


--
-- Name: audit audit_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);


--
-- Name: clusters clusters_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_pkey PRIMARY KEY (id);


--
-- Name: settings settings_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.settings
    ADD CONSTRAINT settings_pkey PRIMARY KEY (name);


--
-- Name: sign_in_attempts sign_in_attempts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sign_in_attempts
    ADD CONSTRAINT sign_in_attempts_pkey PRIMARY KEY (bucket);


--
-- Name: sign_in_codes sign_in_codes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sign_in_codes
    ADD CONSTRAINT sign_in_codes_pkey PRIMARY KEY (digest);


--
-- Name: sign_ins sign_ins_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sign_ins
    ADD CONSTRAINT sign_ins_pkey PRIMARY KEY (id);


--
-- Name: users users_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (name);


--
-- Name: access_keys_by_owner; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX access_keys_by_owner ON public.access_keys USING btree (owner);


--
-- Name: audit_by_time; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_by_time ON public.audit USING btree (at, id);


--
-- Name: sign_ins_by_user; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX sign_ins_by_user ON public.sign_ins USING btree (user_name);


--
-- PostgreSQL database dump complete
--


