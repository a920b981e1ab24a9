<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{% if url.is_empty() %}urn:corehill:{% else %}{{ url }}/hills/{% endif %}{{ served.key }}</id>
<title>{{ served.title }} · corehill</title>
<updated>{% if let Some(turn) = turns.first() %}{{ turn.at.timestamp() }}{% else %}1970-01-01T00:00:00Z{% endif %}</updated>
<author><name>corehill</name></author>
<link href="{{ url }}/hills/{{ served.key }}"/>
<link rel="self" href="{{ url }}/hills/{{ served.key }}/feed.atom"/>
{%- for turn in turns %}
<entry>
{%- if let Some(challenge) = turn.challenge %}
<id>urn:uuid:{{ challenge }}</id>
<link href="{{ url }}/challenges/{{ challenge }}"/>
{%- else if let Some(departure) = turn.departures.first() %}
<id>urn:uuid:{{ departure.warrior.id }}</id>
<link href="{{ url }}/hills/{{ served.key }}?turn={{ turn.turn }}"/>
{%- endif %}
<title>{{ Self::title(turn) }}</title>
<updated>{{ turn.at.timestamp() }}</updated>
</entry>
{%- endfor %}
</feed>
