-- The example shop, and a role for ergo that can only read it. psql runs this once, at first start.
\getenv password READER_PASSWORD
\getenv files SHOP_FILES
\cd :files

CREATE TABLE suppliers (supplier_id integer PRIMARY KEY, name text NOT NULL, country text);
CREATE TABLE products (
    product_id integer PRIMARY KEY, name text NOT NULL, category text, price numeric(9, 2),
    weight_kg numeric, supplier_id integer REFERENCES suppliers);
CREATE TABLE customers (
    customer_id integer PRIMARY KEY, first_name text, last_name text, city text, joined date);
CREATE TABLE orders (
    order_id integer PRIMARY KEY, customer_id integer REFERENCES customers,
    product_id integer REFERENCES products, qty integer, order_date date);
CREATE INDEX ON orders (customer_id);
CREATE INDEX ON orders (product_id);
COMMENT ON COLUMN orders.qty IS 'Items, units';

\copy suppliers FROM suppliers.csv CSV HEADER
\copy products FROM products.csv CSV HEADER
\copy customers FROM customers.csv CSV HEADER
\copy orders FROM orders.csv CSV HEADER

CREATE ROLE ergo LOGIN PASSWORD :'password';
GRANT SELECT ON ALL TABLES IN SCHEMA public TO ergo;
