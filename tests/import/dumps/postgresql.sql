-- PostgreSQL database dump

\restrict sample

-- Dumped from database version 15.20 (Debian 15.20-0+deb12u1)
-- Dumped by pg_dump version 15.20 (Debian 15.20-0+deb12u1)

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

CREATE SCHEMA sales;

CREATE EXTENSION IF NOT EXISTS citext WITH SCHEMA public;

COMMENT ON EXTENSION citext IS 'data type for case-insensitive character strings';

CREATE TYPE public.mood AS ENUM (
    'sad',
    'ok'
);

CREATE TYPE public.pair AS (
	a integer,
	b text
);

CREATE DOMAIN public.pos AS integer
	CONSTRAINT pos_check CHECK ((VALUE > 0));

CREATE FUNCTION public.g() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ begin delete from one; return new; end $$;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public.child (
    t_id integer
);

CREATE TABLE public.p (
    id integer NOT NULL
);

CREATE TABLE public.kid (
    extra text
)
INHERITS (public.p);

CREATE TABLE public.m (
    id integer NOT NULL,
    d date NOT NULL
)
PARTITION BY RANGE (d);

CREATE TABLE public.m1 (
    id integer NOT NULL,
    d date NOT NULL
);

CREATE TABLE public.m2 (
    id integer NOT NULL,
    d date NOT NULL
);

CREATE MATERIALIZED VIEW public.mv AS
 SELECT m.id,
    row_number() OVER (ORDER BY m.id DESC) AS rn
   FROM public.m
  WITH NO DATA;

CREATE TABLE public.one (
    x text
);

CREATE TABLE public.t (
    id integer NOT NULL,
    "Name x" text,
    c character(4),
    v character varying(5),
    n numeric(8,3),
    f double precision,
    r real,
    b boolean,
    d date,
    ts timestamp without time zone,
    tz timestamp with time zone,
    tm time without time zone,
    iv interval,
    u uuid,
    j json,
    jb jsonb,
    by bytea,
    a integer[],
    ta text[],
    m public.mood,
    p public.pos,
    ip inet,
    pr public.pair,
    mo money,
    ci public.citext,
    bi bit(3),
    rg int4range,
    g integer GENERATED ALWAYS AS ((id * 2)) STORED,
    "order" integer DEFAULT 3,
    CONSTRAINT t_order_check CHECK ((("order" >= 0) AND ("order" <= 9)))
);

CREATE SEQUENCE public.t_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.t_id_seq OWNED BY public.t.id;

CREATE VIEW public.v1 AS
 SELECT t.id,
    upper(TRIM(BOTH FROM t."Name x")) AS nm,
    EXTRACT(year FROM t.ts) AS y,
    "left"((t.v)::text, 1) AS l,
    SUBSTRING(t.v FROM 1 FOR 1) AS s,
    POSITION(('x'::text) IN (t.v)) AS p,
        CASE
            WHEN t.b THEN 1
            ELSE 0
        END AS c,
    (t.n)::integer AS ni
   FROM public.t
  WHERE ((t.id <> ALL (ARRAY[5, 6])) AND (((t.v)::text !~~* 'z%'::text) OR (t.v IS NULL)) AND ((t.id >= 1) AND (t.id <= 5)));

CREATE TABLE sales.t (
    id integer,
    x text
);

CREATE VIEW public.v2 WITH (security_barrier='true') AS
 SELECT v1.id,
    count(*) AS n,
    string_agg(s.x, ','::text ORDER BY s.x) AS xs
   FROM (public.v1
     LEFT JOIN sales.t s ON ((s.id > v1.id)))
  GROUP BY v1.id;

CREATE VIEW public.v3 AS
 WITH RECURSIVE r(n) AS (
         SELECT 1 AS "?column?"
        UNION ALL
         SELECT (r_1.n + 1)
           FROM r r_1
          WHERE (r_1.n < 3)
        )
 SELECT r.n,
    (now() IS NULL) AS z,
    ( SELECT max(m.id) AS max
           FROM public.m) AS mx,
    (date_trunc('month'::text, ('2024-02-02'::date)::timestamp with time zone))::date AS dd,
    '1 day'::interval AS i
   FROM r;

CREATE VIEW public.v4 AS
 SELECT one.x
   FROM public.one
  WHERE (one.x IS DISTINCT FROM 'a'::text)
  WITH LOCAL CHECK OPTION;

ALTER TABLE ONLY public.m ATTACH PARTITION public.m1 FOR VALUES FROM ('2020-01-01') TO ('2021-01-01');

ALTER TABLE ONLY public.m ATTACH PARTITION public.m2 DEFAULT;

ALTER TABLE ONLY public.t ALTER COLUMN id SET DEFAULT nextval('public.t_id_seq'::regclass);

COPY public.child (t_id) FROM stdin;
\.

COPY public.kid (id, extra) FROM stdin;
1	x
\.

COPY public.m1 (id, d) FROM stdin;
1	2020-05-05
\.

COPY public.m2 (id, d) FROM stdin;
2	2023-01-01
\.

COPY public.one (x) FROM stdin;

\N
\.

COPY public.p (id) FROM stdin;
1
\.

COPY public.t (id, "Name x", c, v, n, f, r, b, d, ts, tz, tm, iv, u, j, jb, by, a, ta, m, p, ip, pr, mo, ci, bi, rg, "order") FROM stdin;
1	a\tb\\c\n\\.\n'é\r	ab  	x 	1.500	1e+300	1.1	t	2024-01-31	2024-01-31 10:00:00.123	2024-01-31 08:00:00+00	10:00:00	1 year 2 days -03:00:00	a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11	{"a": "b\\\\n"}	{"a": [1, 2]}	\\x00ff5c	{1,NULL}	{"a b","c\\"d"}	ok	4	10.0.0.1	(1,x)	$12.50	Ab	101	[1,3)	3
2		\N	\N	-0.001	NaN	\N	\N	infinity	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	3
3	\\N	\N	\N	\N	-Infinity	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	3
\.

COPY sales.t (id, x) FROM stdin;
7	s
\.

SELECT pg_catalog.setval('public.t_id_seq', 1, false);

ALTER TABLE ONLY public.m
    ADD CONSTRAINT m_pkey PRIMARY KEY (id, d);

ALTER TABLE ONLY public.m1
    ADD CONSTRAINT m1_pkey PRIMARY KEY (id, d);

ALTER TABLE ONLY public.m2
    ADD CONSTRAINT m2_pkey PRIMARY KEY (id, d);

ALTER TABLE ONLY public.p
    ADD CONSTRAINT p_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.t
    ADD CONSTRAINT t_pkey PRIMARY KEY (id);

CREATE UNIQUE INDEX t_lower_idx ON public.t USING btree (lower((v)::text));

CREATE UNIQUE INDEX t_u_idx ON public.t USING btree (u);

ALTER INDEX public.m_pkey ATTACH PARTITION public.m1_pkey;

ALTER INDEX public.m_pkey ATTACH PARTITION public.m2_pkey;

CREATE TRIGGER tg AFTER INSERT ON public.m FOR EACH ROW EXECUTE FUNCTION public.g();

ALTER TABLE ONLY public.child
    ADD CONSTRAINT child_t_id_fkey FOREIGN KEY (t_id) REFERENCES public.t(id);

ALTER TABLE ONLY public.t
    ADD CONSTRAINT t_id_fkey FOREIGN KEY (id) REFERENCES public.t(id) NOT VALID;

REFRESH MATERIALIZED VIEW public.mv;

-- PostgreSQL database dump complete

\unrestrict sample

