<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>lexent</name>
  <types>
    <typeDescription>
      <name>lexent.uima.type.Target</name>
      <description>A word or phrase to find substitutes for.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>lexent.uima.type.Substitution</name>
      <description>The substitutes of the word or phrase that it covers.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>substitutes</name>
          <description>Best first.</description>
          <rangeTypeName>uima.cas.FSArray</rangeTypeName>
          <elementType>lexent.uima.type.Substitute</elementType>
        </featureDescription>
        <featureDescription>
          <name>lemma</name>
          <description>The dictionary form of the covered text, as it was read.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>partOfSpeech</name>
          <description>noun, verb, adjective or adverb. Null for a function word, and in a language with no analyzer.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>error</name>
          <description>Why there is no answer, or null.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>lexent.uima.type.Substitute</name>
      <description>One of them. It covers what its replacement takes the place of, which may be more than the target.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>lemma</name>
          <description>Its dictionary form.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>text</name>
          <description>Its form in this sentence.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>replacement</name>
          <description>What goes in place of the covered text.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>score</name>
          <description>From 0 to 1.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>lexent.uima.type.Claim</name>
      <description>A sentence, with what the sources say of it.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>verdict</name>
          <description>"supported", "contradicted", "unsupported" or "no_claim", or null with an error.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>probability</name>
          <description>That it is supported.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>supporting</name>
          <description>The surest first.</description>
          <rangeTypeName>uima.cas.FSArray</rangeTypeName>
          <elementType>lexent.uima.type.Citation</elementType>
        </featureDescription>
        <featureDescription>
          <name>contradicting</name>
          <description>The surest first.</description>
          <rangeTypeName>uima.cas.FSArray</rangeTypeName>
          <elementType>lexent.uima.type.Citation</elementType>
        </featureDescription>
        <featureDescription>
          <name>error</name>
          <description>Why there is no answer, or null.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>lexent.uima.type.Citation</name>
      <description>A stretch of a source, in that source's view.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>probability</name>
          <description>That it supports its claim, or contradicts it.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
  </types>
</typeSystemDescription>
